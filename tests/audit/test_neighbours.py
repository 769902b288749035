"""A user's modules and ours may have the same names."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from gamecert.audit.run import audit
from gamecert.core.errors import InputError

NAMES = ("algorithms", "instances", "verify")
CLAIMS = """
from gamecert.claims import *
from {name} import toll
@claim()
def cheap(x): return ForAll(given=[x >= 0], then=toll(x) <= x)
@claim()
def late(x):
    import {name}
    return ForAll(given=[x >= 0], then={name}.toll(x) <= x)
"""
SCRIPT = str(Path(sys.executable).with_name("gamecert"))


def project(folder, toll, name="model"):
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.py").write_text(f"def toll(x): return {toll}\n")
    (folder / "claims.py").write_text(CLAIMS.format(name=name))
    return str(folder / "claims.py")


def verdicts(source, **options):
    return [result.verdict for result in audit(source, **options)]


def run(folder, *command):
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_file_gets_its_own_neighbour_as_it_is_now(tmp_path, monkeypatch, jobs):
    half, double = project(tmp_path, "x/2"), project(tmp_path / "v2", "2*x")
    monkeypatch.syspath_prepend(tmp_path)
    assert verdicts(half, jobs=jobs) == ["holds"] * 2
    assert verdicts(double, jobs=jobs) == ["refuted"] * 2
    project(tmp_path, "3*x")
    assert verdicts(half, jobs=jobs) == ["refuted"] * 2
    assert "model" not in sys.modules


@pytest.mark.parametrize("name", NAMES)
def test_a_neighbour_may_have_our_name_and_ours_comes_back(tmp_path, name):
    ours = __import__(name)
    assert verdicts(project(tmp_path, "x/2", name)) == ["holds"] * 2
    assert sys.modules[name] is ours


def test_a_neighbour_that_is_not_imported_hides_nothing(tmp_path):
    for name in (*NAMES, "random"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit(9)")
    source = project(tmp_path, "x/2")
    Path(source).write_text("import gamecert.table" + CLAIMS.format(name="model"))
    assert run(tmp_path, SCRIPT, "claim", "cheap", "--claims", source).returncode == 0


def test_a_plain_folder_is_a_neighbour_only_for_what_is_in_it(tmp_path):
    for folder in ("fractions", "instances"):
        project(tmp_path / folder, "2*x")
    claims = CLAIMS.format(name="instances.model")
    (tmp_path / "mine.py").write_text("from fractions import Fraction" + claims)
    assert verdicts(str(tmp_path / "mine.py")) == ["refuted"] * 2


def test_a_neighbour_with_a_name_of_python_s_is_named(tmp_path):
    with pytest.raises(InputError, match=r"signal\.py hides Python's own module `signal`"):
        audit(project(tmp_path, "x", "signal"))


@pytest.fixture
def crowded(tmp_path):
    for name in NAMES:
        project(tmp_path, "x/2", name)
    (tmp_path / "g.nfg").write_text('NFG 1 R "g" {"a" "b"} {2 2} 3 3 4 0 0 4 1 1')
    return tmp_path


@pytest.mark.parametrize("program", [[SCRIPT], [sys.executable, "-m", "gamecert"]])
def test_the_commands_work_beside_all_three(crowded, program):
    for command in (
        "all --claims claims.py --out out",
        "check out/certificates",
        "game g.nfg --mixed --html g.html",
        "example",
    ):
        done = run(crowded, *program, *command.split())
        assert (done.returncode, done.stderr) == (0, ""), command
    assert json.loads((crowded / "out/report.json").read_text())["passed"]


def test_so_does_the_api_under_pytest_and_a_real_clash_takes_one_line(crowded):
    (crowded / "test_mine.py").write_text("""
import pytest, claims, gamecert.normal_form as games
from gamecert.claims import assert_holds
def test():
    assert_holds(claims.cheap)
    assert games.read_nfg("g.nfg").shape == (2, 2)
    with pytest.raises(ImportError, match=r"^.*algorithms.py hides gamecert's package.*$"):
        import gamecert.trade
""")
    done = run(crowded, sys.executable, "-m", "pytest", "-q")
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("command", ["example", "claim", "game m.toml"])
def test_a_paper_that_is_hidden_on_the_python_path_says_by_what(crowded, monkeypatch, command):
    (crowded / "m.toml").write_text("alpha = 0")
    monkeypatch.setenv("PYTHONPATH", str(crowded))
    done = run(crowded, SCRIPT, *command.split())
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "verify.py hides gamecert's package `verify`" in done.stderr


def test_a_claims_file_that_needs_both_is_told_so(crowded):
    (crowded / "both.py").write_text("import instances, gamecert.games")
    done = run(crowded, SCRIPT, "claim", "--claims", "both.py")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "instances.py hides gamecert's package `instances`" in done.stderr


def test_checking_a_function_declares_no_claim(tmp_path):
    source = project(tmp_path, "x/2")
    Path(source).write_text(
        CLAIMS.format(name="model") + "assert not check(lambda x: ForAll(then=x < x))"
    )
    assert [result.id for result in audit(source)] == ["cheap", "late"]
