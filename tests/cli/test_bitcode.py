import os
import subprocess

import pytest


@pytest.fixture
def llvm(tool, folder):
    """The folder of LLVM 22's tools, once there is a `sample.bc`."""
    subprocess.run([tool("llvm-as-22"), "sample.ll"], check=True)
    return os.path.dirname(os.path.realpath(tool("llvm-dis-22")))


@pytest.mark.parametrize(
    "command",
    ["check {}", "facts {}", "explain {} @leak %p", "fix {}", "cfg {} @leak", "cut extract {} @leak"],
)
def test_a_command_reads_bitcode_as_its_text(irls, folder, llvm, command):
    (folder / "sample.ll").write_text(irls("disassemble", "sample.bc", "--llvm-bin", llvm).stdout)
    text, bitcode = (irls(*command.format(name).split(), "--llvm-bin", llvm) for name in ("sample.ll", "sample.bc"))
    assert bitcode.exit_code == 0 and bitcode.stdout
    assert bitcode.stdout == text.stdout.replace("sample.ll:", "sample.bc:")


def test_bitcode_comes_through_a_pipe_and_is_never_overwritten(irls, folder, llvm):
    data = (folder / "sample.bc").read_bytes()
    assert "@leak" in irls("facts", "-", "--llvm-bin", llvm, stdin=data).stdout
    assert "cannot write bitcode" in irls("fix", "-i", "sample.bc", "--llvm-bin", llvm).stderr
    assert (folder / "sample.bc").read_bytes() == data


def test_each_way_to_fail_names_its_cause(irls, folder, llvm, tool):
    old = os.path.dirname(os.path.realpath(tool("llvm-dis-14")))
    (folder / "half.bc").write_bytes((folder / "sample.bc").read_bytes()[:600])
    for name, tools, words in [
        ("sample.bc", folder, ["Could not find llvm-dis", "--llvm-bin"]),
        ("sample.bc", old, ["too old", "LLVM 22 or later", "irls.llvmBin"]),
        ("half.bc", llvm, ["half written"]),
    ]:
        result = irls("facts", name, "--llvm-bin", tools)
        assert result.exit_code == 2 and all(word in result.stderr for word in [name, *words]), result.stderr
