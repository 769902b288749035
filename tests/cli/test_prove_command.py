"""`gamecert prove`: its one line, its outputs and its limits."""

import json
import signal
import subprocess
import sys
import time
from fractions import Fraction

import pytest

from gamecert.kernel.certificate import check_file

# No search ends in the time that these tests give it.
HARD = "exp(x) + exp(y) + exp(z) >= 3 * exp((x + y + z) / 3) - abs(floor(x * y) - ln(z*z + 1)) ** 7"


@pytest.mark.parametrize(
    ("arguments", "status", "line"),
    [
        (["exp(x) <= 1 + x + x**2", "--given", "x <= 1"], 0, "holds, by certificate"),
        (["-x**2 <= 0", "--given", "-1 < x"], 0, "holds, by certificate"),
        (["x > 1", "--given", "x**2 == 2", "--given", "x > 0"], 0, "holds, by certificate"),
        (["x**2 != 2", "--given", "x > 0"], 1, "refuted, by certificate: x = sqrt(2) (≈1.414214)"),
        (["x > 5", "--given", "x < 0 < 1 < x"], 1, "vacuous, by certificate: the hypotheses"),
        (["False", "--given", "x < 0 < 1 < x"], 0, "holds, by certificate"),
        (["1/x >= 0", "--given", "x >= 0"], 1, "open: it is not defined at x = 0: a division"),
        (["e > 2"], 1, "e is a variable here"),
    ],
)
def test_it_answers_in_one_line(cli, arguments, status, line):
    run = cli("prove", *arguments)
    assert (run.status, run.err, run.out.count("\n")) == (status, "", 1)
    assert line in run.out


def test_json_has_the_keys_of_a_claim_and_an_irrational_point(cli, tmp_path):
    run = cli("prove", "x**3 != 2", "--json", "--proof", "--certificate", tmp_path / "c.json")
    answer = json.loads(run.out)
    assert (run.status, answer["verdict"], answer["evidence"]) == (1, "refuted", "certificate")
    assert answer.keys() >= cli("claim", "trade.obs1", "--json", "--proof").json.keys()
    low, high = map(Fraction, answer["counterexample"]["x"]["between"])
    assert low**3 < 2 < high**3 and high - low <= Fraction(1, 10**12)
    assert check_file(tmp_path / "c.json").statement["kind"] == "exists"


def test_contradictory_hypotheses_come_with_their_certificate(cli, tmp_path):
    cli("prove", "x > 5", "--given", "x*x < 0", "--certificate", tmp_path / "c.json")
    assert check_file(tmp_path / "c.json").statement["goal"] == ["or"]


def test_latex_is_all_that_is_printed(cli):
    assert cli("prove", "x*x >= 0", "--latex").out.startswith("% holds")


def test_a_file_is_read_and_never_replaced(cli, tmp_path):
    (path := tmp_path / "A.SMT2").write_text("(declare-const x Real)(assert (< (* x x) 0))")
    assert cli("prove", path).out.startswith("unsat, by certificate")
    assert cli("prove", path, "--certificate", path).status == 2
    assert cli("prove", path, "--given", "x > 0").status == 2
    assert cli("prove", tmp_path / "absent.smt2").status == 2


@pytest.mark.parametrize("timeout", ["0", "-1", "nan"])
def test_a_timeout_is_positive(cli, timeout):
    assert cli("prove", "x*x >= 0", "--timeout", timeout).status == 2


def test_a_timeout_ends_each_command_with_no_verdict(cli, tmp_path):
    run = cli("prove", HARD, "--timeout", "0.01")
    assert run.status == 3 and run.out.startswith("open: the search stopped at the timeout")
    (tmp_path / "mine.py").write_text(
        f"from gamecert.claims import *\n@claim()\ndef hard(x, y, z): return ForAll(then={HARD})\n"
    )
    assert cli("claim", "hard", "--claims", tmp_path / "mine.py", "--timeout", "0.01").status == 3
    options = "--claims", tmp_path / "mine.py", "--out", tmp_path / "report", "--timeout", "0.01"
    assert cli("all", *options).status == 3 and (tmp_path / "report" / "report.json").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="there is no SIGINT to send")
def test_ctrl_c_ends_a_job_that_never_listens():
    """`sum` over a range runs in C, and so looks at no signal."""
    code = (
        "from functools import partial; from gamecert.prover import worker\n"
        "worker.call(int, 99, 99); print(flush=True)\n"
        "worker.call(partial(sum, range(10**15)), 999, 999)"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        process.stdout.readline()
        time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        # The worker shares standard error, so this returns only once it is gone too.
        assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
