"""Each target's row of reserved words, against LLVM's assembler and against names that programs use."""

import re
import subprocess
from itertools import product
from string import ascii_lowercase

import pytest

from irls.refactor.operand_words import may_be_reserved

STEMS = ["".join(letters) for length in (1, 2) for letters in product(ascii_lowercase, repeat=length)]
WORDS = [stem + number for stem in STEMS for number in ("", "0", "8", "16")]
WORDS += "wzr b0_hi vgx2 nzcv fpmr apsr fpscr bswap16 atomic_fetch_add xchg_64".split()
WORDS += "rax r8d xmm0 offset byte word xmmword double".split()
USES = {
    "aarch64-linux-gnu": "bl {}",
    "armv7-linux-gnueabi": "ldr r0, {}",
    "bpfel": "r1 = {} ll",
    "x86_64-linux-gnu": ".intel_syntax; call {}",
}


@pytest.mark.parametrize("triple", USES)
def test_each_word_that_the_assembler_takes_for_no_symbol_is_known(triple, tool):
    text = "".join(USES[triple].format(word) + "\n" for word in WORDS)
    done = subprocess.run([tool("llvm-mc-22"), "-triple", triple], input=text, capture_output=True, text=True)
    rejected = {WORDS[int(line) - 1] for line in re.findall(r"<stdin>:(\d+):\d+: error", done.stderr)}
    assert rejected
    assert [word for word in rejected if not may_be_reserved(word, triple)] == []


@pytest.mark.parametrize("triple", USES)
def test_ordinary_names_are_free(triple):
    names = "test1 foo2 f1 sum64 crc32 md5 utf8 id fn incr descr flag zero".split()
    assert [name for name in names if may_be_reserved(name, triple)] == []


def test_a_target_without_a_row_may_have_any_register():
    assert may_be_reserved("gpr3", "hexagon")
    assert not may_be_reserved("total", "hexagon")
