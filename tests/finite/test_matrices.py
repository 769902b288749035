"""Games as CSV matrices and as lrsnash's text, and results as tables."""

import shutil
import subprocess
from fractions import Fraction

import numpy as np
import pytest

from gamecert import games
from gamecert import normal_form as nf

SINGLES = [Fraction(7, 2), -1, -2, 1000]
PAIRS = [[3, 0, 5, 1], [3, 5, 0, Fraction(-1, 2)]]


@pytest.fixture
def read(tmp_path):
    def run(text, name="game.csv"):
        (tmp_path / name).write_bytes(text.encode())
        game = nf.read_game(tmp_path / name)
        return [game.payoffs(player) for player in game.players]

    return run


@pytest.mark.parametrize(
    "text",
    [
        "3.5,-1\n-2,1000",
        ",a,b\nx,7/2,-1\ny,-2,1e3\n",
        ",1,2\n1,3.5,-1\n2,-2,1000\n",
        "a,b\n3.5,-1\n-2,1000\n",
        "x,3.5,-1\ny,-2,1000\n",
        '"a","b"\n"x",3.5,-1\n"y",-2,1000\n',
        "\ufeffA title;;\r\n;;\r\nwe\\they;a;b;\r\nx;3,5;-1;\r\n\r\ny;−2;1.000,0;\r\n",
        "\t\ta\tb\n\tx\t3.5\t-1\n\ty\t-2\t1,000.0\n",
        '"3,5",-1\n-2,1000\n',
    ],
)
def test_one_number_in_a_cell_is_zero_sum(read, text):
    assert read(text) == [SINGLES, [-x for x in SINGLES]]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('"3,3","0,5"\n"5,0","1,-0.5"\n', "game.csv"),
        (",c,d\nc,(3, 3),(0,5)\nd,(5,0),(1,-1/2)\n", "game.csv"),
        (";1;2\n1;3, 3;0, 5\n2;5, 0;1, -0.5\n", "GAME.CSV"),
        ("3 3,0 5\n5 0,1 -.5\n", "game.csv"),
        ("3,3\t0,5\n5,0\t1,-0.5\n", "game.tsv"),
        ("2 2\n\n3 0\n5 1\n\n3 5\n0 -1/2\n", "game.lrs"),
        ("* a comment\n2 2\n3 0 5 1\n3 5 0 -0.5", "game"),
        ('NFG 1 R "" { "" "" } { 2 2 } 3 3 5 0 0 5 1 -1/2', "game.txt"),
    ],
)
def test_both_payoffs(read, text, name):
    assert read(text, name) == PAIRS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("1,2\n3\n4,5", "line 2: 1 cells"),
        ("1,2\n3,x", "line 2: 'x' is not a number"),
        ("1,x\n3,4", "line 1: 'x' is not a number"),
        ("1,2,3\n4,,6", "line 2: '' is not a number"),
        ("3,3;0,5\n5,0;1,1", "line 1: '3,3' is ambiguous"),
        ('"1,000",2\n3,4', "line 1: the comma in '1,000' is ambiguous"),
        ("(1, 2),3\n4,5", "line 1: expected a pair"),
        ("price,1,2\nx,3,4\ny,5,6", "payoffs or names"),
        ("id,a,b\n1,3,4\n2,5,6", "payoffs or names"),
        (",a,b\nx,1,2\nTotal,1,2", "summary"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(nf.InputError, match=rf"game\.csv: .*{message}"):
        read(text)


@pytest.mark.parametrize("text", ["2 2\n1 2 3", "2 0\n", "99999999 99999999\n1", "1 1\n1 x"])
def test_bad_lrs_text(read, text):
    with pytest.raises(nf.InputError, match=r"game\.lrs"):
        read(text, "game.lrs")


def results():
    names = ["<b>&", "\\input{x}%"], [["[a_1", "$b^2"], ["*#", "~"]]
    game = nf.make_game([[[2, 0], [0, 1]], [[1, -1], [0, 2]]], *names)
    market = games.read_market(games.example_path("copycat"))
    solvers = nf.solve, nf.mixed_equilibria, nf.one_equilibrium, nf.correlated_range
    return [
        *(game, *(solver(game) for solver in solvers), nf.analyse(game, mixed=True)),
        *(nf.iterated_dominance(game), games.solve(market), games.sweep(market)),
        games.analyse(market, one=True),
    ]


def test_results_are_tables_in_a_notebook():
    pages = [result._repr_html_() for result in results()]
    assert all("<table" in page and "<b>" not in page for page in pages)
    assert "<td>[a_1: 1/2, $b^2: 1/2</td>" in pages[2]


def test_long_mixtures_and_lists_stay_on_the_page():
    found = nf.mixed_equilibria(nf.matrix_game(*[np.eye(7, dtype=int)] * 2))
    rows, latex = found.rows(), found.to_latex()
    assert max(len("  ".join(row)) for row in rows) < 80 and "127" in {row[0] for row in rows}
    assert max(table.count("\n") for table in latex.split("\n\n")) < 45


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_their_latex_compiles(tmp_path):
    body = "\n".join(result.to_latex() for result in results())
    text = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "tables.tex").write_text(text, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "tables.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
