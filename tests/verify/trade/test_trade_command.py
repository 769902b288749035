import csv
import shlex
import sys
from fractions import Fraction as F
from pathlib import Path

import pytest

LEARNERS = """
class Half:
    def post(self):
        print("thinking")
        return 0.5

    def observe(self, feedback):
        pass

class Broken(Half):
    def observe(self, feedback):
        return 1 / 0
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("v.csv").write_text("seller,buyer\n0,1/2\n1/2,1\n")
    Path("mine.py").write_text(LEARNERS)
    Path("typo.py").write_text("class (:")


def test_the_documented_keys(cli):
    answer = cli("trade", "v.csv", "--learner", "mw", "--json").json
    assert (answer["rounds"], answer["best_price"], answer["best_gft"]) == (2, "1/2", "1")
    # η = 1/2: the weights are 1, 1, 1 and then 5/4, 5/4, 1.
    assert answer["expected_gft"] == pytest.approx(1 / 3 + 9 / 28)
    assert answer["regret"] == pytest.approx(1 - 2 * (1 / 3 + 9 / 28))


def test_range_rounds_and_welfare(cli):
    options = (
        "--range",
        "-1",
        "1",
        "--rounds",
        "1",
        "--objective",
        "welfare",
        "--learner",
        "uniform",
    )
    answer = cli("trade", "v.csv", *options, "--json").json
    assert (answer["best_gft"], answer["best_welfare"]) == ("1/4", "3/4")
    assert answer["learners"][0]["expected_welfare"] == 1 / 2 + 1 / 16


@pytest.mark.parametrize("name", ["mine:Half", "mine.py:Half"])
def test_an_own_learner_may_print(cli, name):
    run = cli("trade", "v.csv", "--learner", name, "--json")
    assert run.json["expected_gft"] == 1
    assert "thinking" in run.err


def test_a_neighbour_that_our_package_hides_is_named(cli):
    Path("algorithms.py").write_text("STEP = 1")
    Path("needs.py").write_text("from algorithms import STEP")
    assert "hides algorithms.py" in cli("trade", "v.csv", "--learner", "needs:X").err


def test_a_workbook_is_called_one(cli):
    Path("v.XLSX").write_bytes(b"PK\x03\x04\xa8")
    assert "this is a workbook; save the sheet as CSV" in cli("trade", "v.XLSX").err


def test_a_long_answer_is_an_enclosure(cli):
    best = cli("trade", "--adversary", "nested", "--rounds", 3000, "--runs", 1, "--json").json[
        "best_gft"
    ]
    assert (
        3000 * 0.495
        < F(best["low"])
        < F(best["high"])
        < F(best["low"]) + F(1, 10**38)
        < 3000 * 0.505
    )


def test_table_csv_and_plot(cli):
    learners = "--learner", "blocks", "--learner", "fixed=1/2"
    run = cli("trade", "v.csv", *learners, "--csv", "out.csv", "--plot", "out.svg")
    assert "Best fixed price: 1/2 = 0.5" in run.out and "(10 runs)" in run.out
    rows = list(csv.reader(Path("out.csv").read_text().splitlines()))
    assert rows[-1] == ["fixed=1/2", "2", "1.0", "1.0", "-1.0", "", ""]
    assert "Theorem 5" in Path("out.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either a file"),
        ("v.csv --adversary twin", "either a file"),
        ("none.csv", "No such file"),
        ("--adversary twin", "needs --rounds"),
        ("--adversary twins --rounds 5", "no adversary is named"),
        ("--adversary twin --rounds 0", "--rounds"),
        ("--adversary twin --rounds 99999999999999999999", "number of rounds"),
        ("--adversary hidden-block --rounds 5 --factor 101", "at most 100"),
        ("v.csv --rounds 3", "has 2 rows"),
        ("v.csv --factor 0.5", "factor"),
        ("v.csv --factor 1e400", "factor"),
        ("v.csv --factor nan", "--factor"),
        ("v.csv --range 0 1/0", "--range"),
        ("v.csv --runs 0", "--runs"),
        ("v.csv --objective profit", "objective"),
        ("v.csv --learner exp3", "no learner is named"),
        ("v.csv --learner fixed=2", "outside [0, 1]"),
        ("v.csv --learner mw --learner mw", "two learners"),
        ("v.csv --learner absent:X", "No module named"),
        ("v.csv --learner typo:X", "SyntaxError"),
        ("v.csv --learner mine:X", "defines no 'X'"),
        ("v.csv --learner math:pi", "a class with the methods"),
        (
            "v.csv --learner mine:Broken",
            "round 1: ZeroDivisionError: division by zero (mine.py, line 12)",
        ),
        ("v.csv --plot out.gif", ".png"),
        ("v.csv --csv ./v.csv", "already used"),
        ("v.csv --csv no/out.csv", "no such folder"),
    ],
)
def test_bad_input(cli, arguments, message):
    run = cli("trade", *arguments.split())
    assert (run.status, run.out) == (2, "")
    assert message in run.err.splitlines()[-1]


ROUNDS = [(10, 60), (30, 50), (70, 90)]  # The price 30 gains 50 + 20.


def rows(header, *forms):
    lines = (
        form.format(t=t, n=t + 4, s=s, b=b) for t, (s, b) in enumerate(ROUNDS, 1) for form in forms
    )
    return "\n".join([header, *lines])


@pytest.mark.parametrize(
    "text",
    [
        rows("seller,buyer,buyerValue,sellerCost", "{t},{n},{b},{s}"),
        rows("Seller;Buyer;Ask;Bid;WTA;WTP", "S{t};B{t};99;1;{s};{b}"),
        rows("seller,buyer,cost,value,price", "{n}.0,{t}.0,{s},{b},50"),
        rows("seller id,buyer id,seller's valuation,buyer's valuation", "{t},{n},{s},{b}"),
        rows("Study 2\nid,period,type,bid,value", "1,{t},Seller,99,{s}", "2,{t},Buyer,1,{b}"),
        rows("role,other,pair,valuation", "seller,buyer,{t},{s}", "buyer,seller,{t},{b}"),
        "market,round,side,value\n1,1,s,10\n1,1,b,60\n1,2,s,30\n1,2,b,50\n2,1,s,70\n2,1,b,90",
    ],
)
def test_the_message_shows_the_options_that_read_the_file(cli, text):
    Path("lab.csv").write_text(text)
    refused = cli("trade", "lab.csv", "--range", 0, 100)
    assert (refused.status, refused.out, refused.err.count("\n")) == (2, "", 1)
    assert cli("minimax", "lab.csv", "--range", 0, 100, "--rounds", 1).err == refused.err
    options = "lab.csv", "--range", 0, 100, *shlex.split(refused.err.rpartition("; give ")[2])
    assert cli("trade", *options, "--json").json["best_gft"] == "7/10"
    support = cli("minimax", *options, "--rounds", 1, "--json").json["support"]
    assert support == [[str(F(s, 100)), str(F(b, 100))] for s, b in ROUNDS]


def test_numbered_traders_beside_columns_in_another_language(cli):
    Path("lab.csv").write_text(rows("seller,buyer,Kosten,Wert", "{t},{n},{s},{b}"))
    assert "may be in Kosten, Wert" in cli("trade", "lab.csv", "--range", 0, 100).err
