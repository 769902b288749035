import csv
import subprocess
import sys

import pytest

from gamecert.learning import learn, read_market

MARKET = """
sellers = ["maps", "weather"]
buyers = ["north", "[bold]south"]
alpha = "1/2"
[gain]
north = [0, 0.3, 0.3, 0.7]
"[bold]south" = [0, 0.3, 0.3, 0.8]
[[externality]]
from = "[bold]south"
to = "north"
loss = [0, 0, 0, 0.6]
"""


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def play(*options, market=MARKET):
        (tmp_path / "m.toml").write_text(market)
        return cli("learn", "m.toml", "--rounds", 500, *options)

    return play


def test_json_agrees_with_the_api(run):
    answer = run(
        "--learner", "ucb", "--learner", "zooming", "--runs", 3, "--seed", 2, "--json"
    ).json
    result = learn(read_market("m.toml"), 500, "ucb", runs=3, seed=2)
    assert answer["effective_regret"] == [buyer.mean for buyer in result.effective_regret]
    assert (answer["welfare_regret"], *answer["welfare_regret_interval"]) == result.welfare_regret
    assert [learner["learner"] for learner in answer["learners"]] == ["ucb", "zooming"]
    # South buys both, worth 0.8 − 0.6 to society, where one dataset is worth 0.3.
    assert (answer["dominant_orders"], answer["equilibrium_regret"]) == ([3, 3], "50")
    assert answer["closeness"] == {"holds": True, "violation": None, "lambda_range": ["4/5", "1"]}
    assert answer["broken_assumptions"] == []


def test_a_breach_of_closeness_is_named(run):
    out = run("--lambda", "1/2").out
    assert "north at α = 1/2, maps loses 2/5 against maps+weather, outside [0, 1/4]" in out
    assert "It holds for λ from 4/5 to 1." in out and "effective, [bold]south" in out


def test_a_market_outside_the_ranges_is_played_and_named(run):
    answer = run("--json", market=MARKET.replace("0.7", "7")).json
    (cause,) = answer["broken_assumptions"]
    assert "north" in cause["place"] and answer["welfare_regret"] > 0


def test_the_schedule(run):
    phases = run("--schedule", "--json").json["phases"]
    assert sum(phase["rounds"] for phase in phases) == 500
    assert [phase["alpha"] == "0" for phase in phases[1:]] == [True] * 5 + [False] * 2


def test_curves_and_plot(run, tmp_path):
    answer = run("--runs", 2, "--csv", "c.csv", "--plot", "c.svg", "--json").json
    last = list(csv.DictReader((tmp_path / "c.csv").read_text().splitlines()))[-1]
    assert last["rounds"] == "500"
    assert float(last["effective_regret"]) == pytest.approx(sum(answer["effective_regret"]))
    assert "Welfare regret per round" in (tmp_path / "c.svg").read_text()


@pytest.mark.parametrize("kind", ["contested", "additive"])
def test_generated_markets(cli, kind):
    options = ("--buyers", 3, "--sellers", 4, "--alpha", "1/4", "--rounds", 1, "--json")
    answer = cli("learn", "--generate", kind, *options).json
    assert len(answer["effective_regret"]) == 3 and answer["closeness"]["holds"]
    # Each buyer would save society 1/2 · (1 − α), at a cost of 1/8, by dropping one dataset.
    assert answer["equilibrium_regret"] == {"contested": "3/4", "additive": "0"}[kind]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--rounds", 0), "--rounds"),
        (("--rounds", 10**30), "rounds must be"),
        (("--runs", -1), "--runs"),
        (("--runs", 10**30), "runs"),
        (("--lambda", 0), "λ must be"),
        (("--lambda", "1e400"), "λ must be"),
        (("--lambda", "NaN"), "--lambda"),
        (("--alpha", "1/0"), "--alpha"),
        (("--alpha", 2), "α must be"),
        (("--alpha", 1, "--schedule"), "schedule sets α"),
        (("--learner", "greedy"), "unknown learner"),
        (("--generate", "additive"), "either"),
        (("--sellers", 3), "--generate"),
        (("--csv", "m.toml"), "already used"),
        (("--csv", "nowhere/c.csv"), "no such folder"),
        (("--plot", "c.bmp"), ".png"),
    ],
)
def test_bad_options_get_one_line(run, options, cause):
    result = run(*options)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err


def test_markets_that_cannot_be_learned(run, cli):
    joint = MARKET.replace("loss = [0, 0, 0, 0.6]", f"joint = {[[0, 0, 0, 0.5]] * 4}")
    for result, cause in [
        (run(market=joint), "m.toml: the externality from '[bold]south' to 'north' is joint"),
        (run(market=MARKET.replace("0.7", "1e400")), "beyond"),
        (cli("learn", "--generate", "additive", "--sellers", 10**30), "too many"),
        (cli("learn", "--generate", "contested", "--buyers", 10**6, "--sellers", 1), "too many"),
    ]:
        assert result.status == 2 and cause in result.err


def test_a_small_run_never_imports_numba():
    script = (
        "import sys; from gamecert.learning import *; learn(contested_market(2, 3), 1000);"
        "sys.exit(bool({'numba', 'matplotlib', 'joblib'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
