import os
import random
import re
import shutil
import subprocess
from fractions import Fraction as F
from xml.etree import ElementTree

import pytest

from gamecert.report.plotting import svg
from gamecert.table import eight_point, gft_table, latex_table, parameter, triangle_figure

HEADER = "seller,buyer,probability\n"
CLEAN = HEADER + "0,0.5,0.25+eps\n0.5,1,0.75-eps\n"


@pytest.fixture
def table(cli, tmp_path):
    def run(content, *options):
        path = tmp_path / "d.csv"
        path.write_bytes(content.encode())
        return cli("table", path, *options)

    return run


def test_one_pair_of_prices(table):
    answer = table(CLEAN, "--at", "0", "1/2", "--json").json
    assert answer["expected_gft"] == "1/8 + eps/2"
    assert answer["feedback"] == {
        "neither": "0",
        "buyer": "3/4 - eps",
        "seller": "0",
        "both": "1/4 + eps",
    }
    assert answer["informative"] and answer["parameter_range"] == ["-1/4", "3/4"]
    assert table(CLEAN, "--at", 0, 0.5, "--set", "eps=0.1", "--json").json["expected_gft"] == "7/40"
    assert "p = 1/2, q = 1/2: 1/2\n" in table(CLEAN, "--at", 0.5, 0.5).out


def test_the_whole_table(table):
    regions = table(CLEAN, "--json").json["gft_regions"]
    assert [r["expected_gft"] for r in regions] == ["1/2", "3/8 - eps/2", "1/8 + eps/2", "0"]
    assert regions[3]["boxes"] == [
        {
            "p": {"from": "0", "to": "1/2", "closed": [True, False]},
            "q": {"from": "1/2", "to": "1", "closed": [False, True]},
        }
    ]
    assert "2 3/8 - eps/2 [1/2, 1] (1/2, 1]" in " ".join(table(CLEAN).out.split())


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffMy study\r\n\r\nProbability;Note;BUYER;Seller\r\n"
        "0,25 + eps;a;0,5;0\r\n;;;\r\n0,75−eps;;1;0,5",
        HEADER + '0,1/2,"0,25+eps"\n0.5,1,50%\n1/2,1,25% - eps\n',
    ],
)
def test_files_as_spreadsheets_save_them(table, content):
    assert table(content, "--json").json == table(CLEAN, "--json").json


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", (), "d.csv: the file is empty"),
        (HEADER, (), "no rows"),
        ("seller,buyer\n0,1\n", (), "no column 'probability'"),
        (HEADER + "0,1", (), "line 2, probability: the cell is empty"),
        (HEADER + "0,1,1/2\n\n0,2,1/2\n", (), "line 4: the buyer's valuation 2 is outside"),
        (HEADER + "0,1,-1\n0,1,2\n", (), "line 2: the probability -1 is outside"),
        (HEADER + "0,1,NaN\n", (), "line 2, probability"),
        (HEADER + "eps,1,1\n", (), "line 2, seller"),
        (HEADER + "0,1,0.333\n" * 3, (), "sum to 999/1000"),
        (HEADER + "0,1,1+x\n", (), "sum to 1 + x"),
        (HEADER + "0,1,x\n0,0,1-x\n1,1,y\n", (), "line 4: two parameters"),
        (HEADER + "0,1,x-1\n0,0,-x\n1,1,1\n0,.5,1\n", (), "some probability is negative"),
        (HEADER + "".join(f"1/{n**200},1,1/3\n" for n in (47, 53, 59, 61)), (), "1,000 digits"),
        (CLEAN, ("--at", 1, 0), "above the buyer's"),
        (CLEAN, ("--at", -1, 0), "[0, 1]"),
        (CLEAN, ("--at", "1/0", 1), "--at"),
        (CLEAN, ("--set", "x=0"), "its parameter is eps"),
        (CLEAN, ("--set", "eps"), "NAME=VALUE"),
        (CLEAN, ("--set", "eps=1"), "outside [0, 1]"),
        (CLEAN, ("--set", "eps=1e999999999"), "exponent"),
        (HEADER + "0,1,x^20\n0,0,1-x^20", ("--set", "x=1e-400"), "digits"),
        (CLEAN, ("--plot", "t.bmp"), ".png"),
        (CLEAN, ("--latex", "--json"), "--latex"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(table, content, options, cause):
    run = table(content, *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("eps", r"\varepsilon"),
        ("λ", r"\lambda"),
        ("a_b", r"\mathit{a\_b}"),
        ("par", r"\mathit{par}"),
    ],
)
def test_latex(table, name, written):
    text = table(CLEAN.replace("eps", name), "--latex").out
    row = rf"\tfrac{{3}}{{8}} - \tfrac{{1}}{{2}}{written} & "
    row += r"\text{if } \tfrac{1}{2} \le p \le 1,"
    assert row in text and text.count("{") == text.count("}")


@pytest.mark.parametrize(
    ("pairs", "scale", "name", "power"),
    [(10, 97, "eps", 1), (14, 30, "x", 1), (5, 10**9 + 7, "W" * 12, 6), (2, 7**150, "x", 1)],
    ids=["ten pairs", "long", "wide", "long numbers"],
)
def test_every_row_of_the_latex_is_on_a_page(tmp_path, pairs, scale, name, power):
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        assert not os.environ.get("GAMECERT_REQUIRE_LATEX")
        pytest.skip("needs pdflatex and pdftotext")
    draw, shift = random.Random(pairs), (1 + parameter(name)) ** power / 99
    shifts = [shift, -shift, *[0] * pairs]
    ends = (sorted(F(draw.randrange(scale), scale) for _ in "sb") for _ in range(pairs))
    table = gft_table([(s, b, F(1, pairs) + shifts[k]) for k, (s, b) in enumerate(ends)])
    preamble = r"\documentclass{article}\usepackage{amsmath}\pagestyle{empty}\begin{document}"
    latex = latex_table(table)
    (tmp_path / "t.tex").write_text(f"{preamble}\n{latex}\n\\end{{document}}")

    def output(*command):
        return subprocess.run(
            command, cwd=tmp_path, capture_output=True, check=True
        ).stdout.decode()

    assert "Overfull" not in output("pdflatex", "-interaction=nonstopmode", "t.tex")
    # pdftotext leaves out what is off the page. Each box has one condition on q.
    text = output("pdftotext", "-raw", "t.pdf", "-")
    regions = [*table.feedback, *(region for region in table.gft if region.value != 0)]
    assert len(re.findall(r"q(?!\s*\))", text)) == sum(len(region.boxes) for region in regions)


def test_named_columns(table):
    text = "seller,buyer,cost,value,probability\n0,1,1/4,1/2,1\n"
    options = "--seller-column cost --buyer-column value"
    assert options in table(text).err
    assert table(text, *options.split(), "--at", 0.5, 0.5, "--json").json["expected_gft"] == "1/4"


def test_latex_of_a_distribution_that_never_trades():
    assert r"0 & \text{everywhere}" in latex_table(gft_table([(1, 0, 1)]))


def test_the_picture_names_every_region():
    picture = svg(triangle_figure(gft_table(eight_point(parameter("ε")))))
    texts = {" ".join(text.split()) for text in ElementTree.fromstring(picture).itertext()}
    assert {"1: 1/12 + ε/6", "10: 0", "28", "hatched: the law depends on ε"} <= texts


def test_the_plot_is_written(table, tmp_path):
    assert table(HEADER + "1,0,1\n", "--plot", tmp_path / "t.png").status == 0
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")
