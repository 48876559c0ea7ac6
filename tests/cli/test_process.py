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
@pytest.mark.parametrize("arguments", [("check", "broken.ll"), ("--help",)])
def test_a_closed_pipe_ends_it_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*IRLS, *arguments], stdout=writer, stderr=subprocess.PIPE)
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


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("check broken.ll >/dev/full", "cannot write to standard output: No space left on device"),
        ("check -j 2 broken.ll sample.ll >/dev/full", "cannot write to standard output: No space left on device"),
        ("--help >/dev/full", "cannot write to standard output: No space left on device"),
        ("facts sample.ll >&-", "cannot write to standard output: Bad file descriptor"),
        ("--stdio >&- </dev/null", "cannot write to standard output: Bad file descriptor"),
        ("fix - <&-", "cannot read standard input: it is closed"),
        ("check broken.ll >/dev/full 2>&1", None),
        ("check sample.ll broken.ll 2>&-", None),
    ],
)
def test_a_stream_that_fails_is_one_line_and_status_2(line, said):
    done = subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *IRLS], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (2, f"Error: {said}\n" if said else "")


@posix
def test_a_short_write_is_not_taken_for_a_whole_one(folder):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    environment["XDG_CACHE_HOME"] = str(folder / "cache")
    with open("out.ll", "wb") as out:
        command = [*IRLS, "fix", "sample.ll"]
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, env=environment, preexec_fn=limit)
    assert (done.returncode, done.stderr) == (2, b"Error: cannot write to standard output: File too large\n")


@posix
def test_a_pipe_that_does_not_block_gets_everything(folder):
    (folder / "long.ll").write_text(text := f"; {'x' * 500_000}\n")
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen([*IRLS, "fix", "long.ll"], stdout=writer) as process, open(reader) as pipe:
        os.close(writer)
        assert (len(pipe.read()), process.wait()) == (len(text), 0)
