"""Each declared claim is checked, and with the values that it was declared with."""

import subprocess
import sys

import pytest

from gamecert.audit.run import audit
from gamecert.claims import CannotFollow, ForAll, check, claim

HELPERS = """
import functools
from gamecert.claims import *

def logged(function):
    return functools.wraps(function)(lambda *given, **named: function(*given, **named))

def share(x, n):
    return ForAll(given=[x >= 0], then=x / n <= x / 3)

def make(n):
    return claim(f"made.{n}")(lambda x: share(x, n))
"""
CLAIMS = """
import functools
from gamecert.claims import *
from declaring_helpers import logged, make, share

RULES = {}
for n in (2, 4):
    make(n)
    claim(f"partial.{n}")(functools.partial(share, n=n))
    claim(f"default.{n}")(lambda x, n=n: share(x, n))
    claim(f"late.{n}")(lambda x: share(x, n))
    RULES["n"] = n
    claim(f"entry.{n}")(lambda x: share(x, RULES["n"]))

def agents(): return 2
claim("redefined")(lambda x: share(x, agents()))
def agents(): return 4

claim("forward")(lambda x: share(x, later()))
def later(): return 4

@claim()
@logged
def wrapped(x): return share(x, 2)
"""
TRUE = {"made.4", "partial.4", "default.4", "late.4", "entry.4", "forward"}
FALSE = {"made.2", "partial.2", "default.2", "wrapped"}
REFUSED = {"late.2": "n", "entry.2": "an entry", "redefined": "agents"}


@pytest.fixture
def source(tmp_path):
    (tmp_path / "declaring_helpers.py").write_text(HELPERS)
    (tmp_path / "test_mine.py").write_text(CLAIMS)
    return tmp_path / "test_mine.py"


def test_in_an_audit(source):
    results = {result.heading.id: result for result in audit(str(source), jobs=1)}
    expected = {"holds": TRUE, "refuted": FALSE, "open": REFUSED}
    assert {id: result.verdict for id, result in results.items()} == {
        id: verdict for verdict, ids in expected.items() for id in ids
    }
    assert all(f"reads {name}" in results[id].reason for id, name in REFUSED.items())


def test_under_pytest(source):
    command = [sys.executable, "-m", "pytest", "-v", "-p", "no:hypothesispytest"]
    out = subprocess.run(command, cwd=source.parent, capture_output=True, text=True).stdout
    lines = (line.split() for line in out.split("\n") if line.startswith("test_mine.py::"))
    assert {name.partition("::")[2]: outcome for name, outcome, *_ in lines} == {
        id: "PASSED" if id in TRUE else "FAILED" for id in (*TRUE, *FALSE, *REFUSED)
    }


def test_from_python():
    claims = []
    for n in (2, 4):
        claims.append(claim("share")(lambda x: ForAll(then=x * x / n <= x * x / 3)))  # noqa: B023
        assert check(claims[-1]).verdict == ("refuted" if n == 2 else "holds")
    with pytest.raises(CannotFollow, match="reads n, which"):
        check(claims[0])
