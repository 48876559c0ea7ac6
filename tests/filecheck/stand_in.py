"""Stands in for LLVM's update_test_checks.py: the file's directives become one for each line that `opt` prints."""

import re
import subprocess
import sys
from pathlib import Path

test = Path(sys.argv[1])
text = re.sub(r"(?m)^; CHECK.*\n", "", test.read_text())
passes = re.search(r"-passes=\S+", text)[0]
printed = subprocess.check_output(["opt", "-S", passes, test], text=True)
test.write_text(
    text + "".join(f"; CHECK: {line}\n" for line in re.findall(r"(?m)^ *((?:define|store|ret) .*)", printed))
)
