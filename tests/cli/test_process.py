"""What only a real process shows: signals, pipes, terminals and what gets imported."""

import os
import signal
import subprocess
import sys

import pytest

IRLS = [sys.executable, "-m", "irls"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def on_a_terminal(*arguments, **environment):
    import pty

    ours, theirs = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    subprocess.run([*IRLS, *arguments], stdin=theirs, stdout=theirs, stderr=theirs, env=inherited | environment)
    try:
        return os.read(ours, 1 << 16).decode()
    finally:
        os.close(ours)
        os.close(theirs)


def test_version(irls):
    assert irls("--version").stdout.startswith("irls 0.")


def test_a_plain_check_loads_neither_the_server_nor_the_analyses():
    command = [sys.executable, "-X", "importtime", "-m", "irls", "check", "--no-remarks", "sample.ll"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "irls.verify" in imports and "pygls" not in imports and "irls.engine" not in imports


@posix
def test_a_terminal_gets_help_colour_and_a_progress_bar():
    assert "Commands:" in on_a_terminal()
    shown = on_a_terminal("check", "--no-remarks", "broken.ll", "sample.ll")
    assert "\x1b[31m" in shown and "2/2" in shown
    assert "\x1b[" not in on_a_terminal("check", "--no-remarks", "broken.ll", NO_COLOR="1")


@posix
def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*IRLS, "check", "broken.ll"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@posix
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_it_quietly(jobs):
    os.mkfifo("slow.ll")
    process = subprocess.Popen(
        [*IRLS, "check", "--no-remarks", "--jobs", jobs, "broken.ll", "slow.ll"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        # A shell starts background jobs with SIGINT ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open("slow.ll", "w"):
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)
