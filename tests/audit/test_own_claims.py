import json
import subprocess
import sys
from fractions import Fraction

import pytest

from gamecert import claims
from gamecert.audit import api
from gamecert.claims import (
    Assumption,
    Exists,
    ForAll,
    assert_holds,
    check,
    claim,
    theorem,
    unit,
)
from gamecert.core.errors import InputError
from gamecert.kernel.certificate import check as replay


def test_all_that_our_claims_use_is_public():
    assert set(claims.__all__) > set(api.__all__)
    assert all(hasattr(claims, name) for name in claims.__all__)


def test_a_true_claim_gets_a_certificate_that_replays():
    checked = assert_holds(lambda x: ForAll(given=[unit(x)], then=x * x <= x))
    assert (checked.verdict, checked.evidence, checked.counterexample) == (
        "holds",
        "certificate",
        None,
    )
    assert str(replay(checked.certificate)).endswith("x·x ≤ x")


def test_a_false_claim_is_false_and_gets_an_exact_counterexample():
    checked = check(lambda x: ForAll(given=[x > 0], then=x * x <= x))
    x = checked.counterexample["x"]
    assert not checked and isinstance(x, Fraction) and x * x > x > 0
    assert f"x = {x}" in str(checked) and f"x = {x}" in repr(checked)


def test_expecting_a_refutation_does_not_make_the_assertion_pass():
    with pytest.raises(AssertionError, match="f is refuted; counterexample: x = 0"):
        assert_holds(claim("f", expected="refuted")(lambda x: ForAll(then=x * x > 0)))


@pytest.mark.parametrize(
    "statement",
    [
        lambda x: ForAll(given=[x > 1, x < 0], then=x == 7),
        lambda x: ForAll(given=[x * x < 0], then=x == 7, but_not=x == 8),
        lambda x: ForAll(given=[False], then=x == 7),
    ],
)
def test_contradictory_hypotheses_are_reported(statement):
    checked = check(statement)
    assert (checked.verdict, checked.certificate, checked.proof) == ("open", None, "")
    with pytest.raises(AssertionError, match="hypotheses contradict each other"):
        assert_holds(statement)


def test_the_command_names_the_line_that_cannot_be_followed(cli, tmp_path):
    source = tmp_path / "mine.py"
    source.write_text(
        "import math\nfrom gamecert.claims import *\n"
        "@claim()\ndef root(x):\n    return ForAll(then=math.sin(x) <= 1)"
    )
    run = cli("all", "--claims", source, "--out", tmp_path / "out")
    assert (
        run.status == 1 and "mine.py, line 5: math.sin is followed on known values only" in run.out
    )
    assert list((tmp_path / "out/certificates").iterdir()) == []


@pytest.mark.parametrize(
    "body", ["ForAll(then=type(x) is int)", "ForAll(given=[ForAll(then=x > 0)], then=x > 0)"]
)
def test_a_refusal_names_no_file_but_the_users(cli, tmp_path, body):
    source = tmp_path / "mine.py"
    source.write_text(f"from gamecert.claims import *\n@claim()\ndef mine(x):\n    return {body}")
    run = cli("all", "--claims", source, "--out", tmp_path / "out", "--json")
    reason = json.loads(run.out)["claims"][0]["reason"]
    assert reason.startswith("mine.py, line 4: ") and reason.count(".py") == 1


def test_a_division_by_zero_is_open():
    checked = check(lambda x: ForAll(then=x / x == 1))
    assert checked.verdict == "open" and "not defined at x = 0" in checked.reason


def test_an_existence_claim_can_be_refuted():
    checked = check(lambda x: Exists(such_that=[x > 1, x * x < 1]))
    assert (checked.verdict, checked.reason) == (
        "refuted",
        "it is proved that no such point exists",
    )


def test_a_theorem_needs_its_steps():
    step = claim("step")(lambda x: ForAll(then=x * x >= 0))
    total = theorem("total", steps=["step"], assumes=[Assumption.SUM])(lambda: None)
    assert check(total).reason == "its step step is missing"
    assert not check(total, step)
    with pytest.raises(AssertionError, match=r'no certificate.*evidence="conditional"'):
        assert_holds(total, step)
    checked = assert_holds(total, step, evidence="conditional")
    assert (checked.evidence, checked.assumes) == ("conditional", (Assumption.SUM,))
    with pytest.raises(InputError, match="two claims have the id step"):
        check(step, claim("step")(lambda: None))
    with pytest.raises(InputError, match="expected a claim or a function"):
        check("step")


def test_a_failing_test_shows_the_counterexample_at_the_users_line(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from gamecert.claims import ForAll, assert_holds\n"
        "def test_square():\n"
        "    assert_holds(lambda x: ForAll(given=[x >= 3], then=x * x > 9))\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", "test_mine.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (
        done.returncode == 1 and "counterexample: x = 3, where it would need 9 < 9" in done.stdout
    )
    assert "test_mine.py:3: AssertionError" in done.stdout and "checked.py" not in done.stdout
