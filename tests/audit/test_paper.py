"""A paper from outside gets all that the built-in ones do."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamecert.audit.macros import expand
from gamecert.core.errors import InputError
from tests.mutation.planting import copy_source

CITING = """
from gamecert.claims import *
from gamecert.paper import *
class Mine(Textbook):
    BROUWER = "A continuous map of a ball to itself has a fixed point."
PAPER = Paper(key="mine", citation="Me, <Mine>", version="v3", {options})
@theorem("main", source="Proposition A", steps=["trade.obs1"], assumes=[Mine.BROUWER])
def main(): "It follows."
"""


def python(folder, *arguments, **variables):
    command, environment = [sys.executable, *map(str, arguments)], os.environ | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture
def started(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("init", "two-roads").status == 0
    return tmp_path / "two-roads"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_third_paper_from_a_wheel_gets_its_full_report(started, tmp_path):
    pytest.importorskip("hatchling")
    assert python(started, "-m", "pytest", "-q").returncode == 0
    assert python(started, "-m", "hatchling", "build", "-t", "wheel").returncode == 0
    [wheel], site = (started / "dist").iterdir(), tmp_path / "site"
    install = "-m", "pip", "install", "--no-index", "--no-deps", "--target", site, wheel
    assert python(tmp_path, *install).returncode == 0
    shutil.rmtree(started)
    coq = ["--coq"] * bool(shutil.which("coqc"))
    arguments = "-m", "gamecert", "all", "--claims", "two_roads", "--out", "out", "--json", *coq
    done = python(tmp_path, *arguments, PYTHONPATH=str(site))
    assert (done.returncode, done.stderr) == (0, "")
    answer, page = json.loads(done.stdout), (tmp_path / "out/index.html").read_text()
    assert [theorem["id"] for theorem in answer["theorems"]] == ["two_roads.anarchy"]
    for text in ("Selfish Routing on Two Roads", "draft 1", "mean travel time", "<mi>cost</mi>"):
        assert text in page.replace(' mathvariant="normal"', "").replace("</mi><mi>", ""), text
    assert "\\cost" not in page and "Definition least_cost" in page
    assert [(f["id"], f["severity"]) for f in answer["findings"]] == [("two_roads.eq2", "slip")]
    assert not coq or (tmp_path / "out/coq/two_roads_proofs.v").is_file()
    listed = python(tmp_path, "-m", "verify", "claim", PYTHONPATH=str(site)).stdout
    assert "two_roads.anarchy" in listed and "trade.thm1" in listed


@pytest.mark.parametrize(
    ("folder", "source"),
    [
        (".", "two-roads"),
        (".", "two-roads/two_roads/claims.py"),
        (".", "two-roads/two_roads/paper.py"),
        (".", "two-roads/two_roads"),
        ("two-roads", "."),
        ("two-roads", "two_roads"),
    ],
)
def test_it_needs_no_installing(cli, started, monkeypatch, folder, source):
    monkeypatch.chdir(folder)
    assert (
        cli("claim", "two_roads.anarchy", "--claims", source, "--json").json["verdict"] == "holds"
    )


@pytest.mark.parametrize("name", ["two-roads", "json", "trade", "3d", "class", "é"])
def test_init_refuses_a_name_that_is_taken_or_unusable(cli, started, name):
    before = sorted(Path().rglob("*"))
    run = cli("init", name)
    assert (run.status, run.err.count("\n"), sorted(Path().rglob("*"))) == (2, 1, before)


def test_a_failing_figure_hides_nothing_and_an_experiment_gets_the_seed(cli, started):
    (started / "two_roads/broken.py").write_text("def exhibits(seed): yield 1 / 0")
    (started / "two_roads/counting.py").write_text(
        "from gamecert.paper import Block, Exhibit\n"
        "def exhibits(seed):\n"
        "    yield Exhibit(title='n', caption='', tables=[Block('', [['<seed>'], [str(seed)]])])"
    )
    edit(started / "two_roads/paper.py", '["figures"]', '["broken"], experiments=["counting"]')
    for options, counted in (([], False), (["--full"], True), (["--experiment", "counting"], True)):
        run = cli("all", "--claims", started, "--out", "out", "--seed", 41, *options)
        assert run.status == 0 and "two_roads.broken is missing" in run.err
        page = Path("out/index.html").read_text()
        assert "ZeroDivisionError" in page
        assert ("&lt;seed&gt;</th>" in page and "<td>41</td>" in page) == counted


def test_a_paper_cites_another_s_claim_even_beside_a_module_of_our_name(cli, tmp_path):
    (tmp_path / "algorithms.py").touch()
    source = tmp_path / "mine.py"
    options = 'cites=["trade"], main_results=["main"]'
    source.write_text("import algorithms" + CITING.format(options=options))
    answer = cli("all", "--claims", source, "--out", tmp_path / "out", "--json").json
    assert [(c["id"], c["verdict"]) for c in answer["claims"]] == [
        ("main", "holds"),
        ("trade.obs1", "holds"),
    ]
    assert [theorem["id"] for theorem in answer["theorems"]] == ["main"]
    assert list(answer["assumptions"]) == ["brouwer"]
    page = (tmp_path / "out/index.html").read_text()
    assert "Me, &lt;Mine&gt;" in page and "Proposition A" in page and "Cited, and not" in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ('cites=["nobody"]', "mine cites nobody, which is not installed"),
        ('cites="trade"', "`cites` is a list of strings"),
        ('main_results=["other"]', "the main result other is none of its claims"),
        ('findings=[RootCause("proof", "", ["main"])]', "main, which declares no fault"),
        ('findings=[RootCause("grave", "", ["main"])]', "a severity is one of"),
    ],
)
def test_a_wrong_declaration_gets_one_line(cli, tmp_path, options, message):
    (tmp_path / "mine.py").write_text(CITING.format(options=options))
    run = cli("claim", "--claims", tmp_path / "mine.py")
    assert (run.status, run.err.count("\n")) == (2, 1) and message in run.err


def test_a_clone_needs_no_installing(tmp_path):
    copy_source(tmp_path)
    hide = "import importlib.metadata as m, runpy; m.entry_points = lambda **_: []"
    script = f"{hide}; runpy.run_module('verify', run_name='__main__')"
    assert "market.thm1" in python(tmp_path, "-c", script, "claim").stdout


def test_macros():
    macros = {r"\R": r"\mathbb{R}", "norm": r"\lVert#1\rVert", r"\pair": r"(#2, \norm{#1})"}
    assert expand(r"$\Rightarrow \R^n \\R$", macros) == r"$\Rightarrow \mathbb{R}^n \\R$"
    assert expand(r"\pair{x_{1}} \R y", macros) == r"(\mathbb{R}, \lVert x_{1}\rVert) y"
    for text, bad in ((r"\a", {"a": r"\a\a"}), (r"$\a$", {"a": "#1"})):
        with pytest.raises(InputError, match="the macro"):
            expand(text, bad)


@given(st.text(r"\{}$ ab#1"))
def test_text_without_the_macro_is_left_alone(text):
    assert expand(text, {"c": "d"}) == text
