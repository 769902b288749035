"""What every command does as a process: pipes, signals, encodings and caches."""

import json
import os
import signal
import subprocess
import sys

import pytest

GAMECERT = sys.executable, "-m", "verify"
TRADE = *GAMECERT, "trade", "--adversary", "nested", "--factor", "3/2", "--runs", "1", "--rounds"


def run(*command, stdout=subprocess.PIPE, **variables):
    environment = os.environ | variables
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=environment)


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("last", ["--json", "--curve", "--help"])
def test_a_closed_pipe_is_not_a_failed_check(last, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    result = run(*TRADE, "8", last, stdout=writer, PYTHONUNBUFFERED=unbuffered)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("redirection", [">&-", "2>&-"])
def test_a_closed_stream(redirection):
    result = run("sh", "-c", f'"$@" {redirection}', "-", *TRADE, "8")
    assert (result.returncode, result.stderr) == (0, b"")


def test_an_ascii_terminal():
    result = run(*TRADE, "8", PYTHONIOENCODING="ascii")
    assert result.returncode == 0 and rb"(2\u2212\u03b1)T/8 = 0.5" in result.stdout


def test_ctrl_c(tmp_path):
    (tmp_path / "waits.py").write_text("import time\nprint('ready', flush=True)\ntime.sleep(60)")
    with subprocess.Popen(
        [*TRADE, "8", "--learner", f"{tmp_path}/waits.py:L"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stderr.readline() == b"ready\n"
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_no_folder_for_a_cache(tmp_path):
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "GAMECERT_CACHE"), f"{os.devnull}/home")
    result = run(*TRADE, "8000", "--json", "--plot", tmp_path / "p.png", **nowhere)
    assert (result.returncode, result.stderr) == (0, b"")
    assert json.loads(result.stdout)["rounds"] == 8000
