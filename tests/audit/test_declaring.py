"""Each declared claim is checked, and with the values that it was declared with."""

import functools
import subprocess
import sys
from collections import UserDict
from types import ModuleType

import numpy as np
import pytest
import sympy

from gamecert.audit.run import audit
from gamecert.claims import CannotFollow, ForAll, check, claim
from gamecert.core.errors import InputError
from gamecert.follow import packages
from gamecert.follow.snapshot import Snapshot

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

for n in (2, 4):
    for k in (1, 2):
        claim(f"nested.{n}.{k}")(lambda x, k=k: share(k * x, n))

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
TRUE |= {"nested.4.1", "nested.4.2"}
FALSE = {"made.2", "partial.2", "default.2", "wrapped"}
REFUSED = {"late.2": "n", "entry.2": "an entry", "redefined": "agents"}
REFUSED |= {"nested.2.1": "n", "nested.2.2": "n"}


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


@pytest.mark.parametrize("rules", [[2], {0: 2}, UserDict({0: 2}), sympy.Matrix([2])])
def test_a_later_change_is_noticed(rules):
    share = claim("share")(lambda x: ForAll(then=x * x / int(rules[0]) <= x * x / 3))
    rules[0] = 4
    with pytest.raises(CannotFollow, match="has changed since it was declared"):
        check(share)


class Auction:
    n = 2

    @functools.cached_property
    def size(self):
        return self.n


def test_a_log_may_grow_once_the_claim_is_collected():
    log = []
    early, late = (claim("square")(lambda x: log.append(x) or ForAll(then=x == x)) for _ in "12")
    late.bindings.collect()
    log.append(1)
    assert check(late)
    with pytest.raises(CannotFollow, match="a container"):
        check(early)


def test_an_attribute_counts_unless_it_is_cached():
    auction = Auction()
    share = claim("share")(lambda x: ForAll(then=x * x / auction.n <= x * x / 3))
    assert auction.size == 2 and check(share).verdict == "refuted"
    auction.n = 4
    with pytest.raises(CannotFollow, match="attribute"):
        check(share)


def verdicts(folder, text):
    (folder / "mine.py").write_text(text)
    return [result.verdict for result in audit(str(folder / "mine.py"), jobs=1)]


def test_an_attribute_is_no_global_and_an_annotation_is_one(tmp_path):
    text = """from __future__ import annotations
from types import SimpleNamespace
from gamecert.claims import *
for n in (2, 4):
    @claim(f"share.{n}")
    def share(x, size=n): return ForAll(then=x * x / SimpleNamespace(n=size).n <= x * x / 3)
for Bid in (float, int):
    @claim(Bid.__name__)
    def square(a: Bid): return ForAll(then=a * a >= a)
"""
    assert verdicts(tmp_path, text) == ["refuted", "holds", "open", "holds"]


def test_an_installed_model_is_watched(tmp_path, monkeypatch):
    (site := tmp_path / "packages").mkdir()
    (site / "installed_model.py").write_text("N = 0\ndef part(x): return x * x / N")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setattr(packages, "_INSTALLED", (str(site),))
    text = """import installed_model as model
from gamecert.claims import *
for model.N in (2, 4):
    claim(f"share.{model.N}")(lambda x: ForAll(then=model.part(x) <= x * x / 3))
"""
    assert verdicts(tmp_path, text) == ["open", "holds"]


@pytest.mark.parametrize(
    "body",
    [
        "return part(passed.settings, x)",
        "return part(settings_of(passed), x)",
        "import passed.settings as mine; return part(mine, x)",
        "from passed import settings; return part(settings, x)",
        "import passed as mine; return part(settings_of(mine), x)",
    ],
)
def test_a_module_that_is_passed_on_is_watched_whole(tmp_path, body):
    (tmp_path / "passed").mkdir()
    (tmp_path / "passed/__init__.py").touch()
    (tmp_path / "passed/settings.py").write_text("N = 0")
    text = f"""import passed.settings
from gamecert.claims import *
def settings_of(model): return model.settings
def part(config, x): return ForAll(then=x * x / config.N <= x * x / 3)
for passed.settings.N in (2, 4):
    @claim(str(passed.settings.N))
    def share(x): {body}
"""
    assert verdicts(tmp_path, text) == ["open", "holds"]


def test_a_change_inside_a_library_s_object_is_noticed():
    cost = np.polynomial.Polynomial([2.0])
    share = claim("share")(lambda x: ForAll(then=x * x / cost.coef[0] <= x * x / 3))
    assert check(share).verdict == "refuted"
    cost.coef[0] = 4
    with pytest.raises(CannotFollow, match="has changed since it was declared"):
        check(share)


def test_a_false_claim_does_not_pass_as_a_step():
    def true(x):
        return ForAll(then=x * x >= 0)

    def false(x):
        return ForAll(then=x >= 0)

    with pytest.raises(InputError, match="false is refuted, and is no step of true"):
        check(true, false)
    with pytest.raises(InputError, match="is no step"):
        check(true, claim(expected="refuted")(false))


class Table:
    """What a snapshot sees of a pandas table."""

    __module__ = "pandas"

    def __init__(self):
        self.axes = [["C", "D"]]

    def __array__(self):
        return np.array([3, 1])

    def __setitem__(self, label, value):
        raise NotImplementedError


def test_a_table_s_labels_count(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", ModuleType("pandas"))
    payoffs = Table()
    snapshot = Snapshot(lambda: payoffs)
    assert not snapshot.changed(may_grow=False)
    payoffs.axes[0].reverse()
    assert snapshot.changed(may_grow=False)
