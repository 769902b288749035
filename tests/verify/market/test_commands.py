import html
import json
import signal
import subprocess
import sys
import time
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from algorithms.market.model import Independent, Market
from gamecert import games
from gamecert.kernel.certificate import check_file
from instances.market.examples.catalogue import example_names, example_path
from instances.market.file import read_market, write_market
from tests.algorithms.market import oracle

ARMS, COPYCAT, TOWNS = map(example_path, ("arms-race", "copycat", "two-towns"))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def listed(answer):
    return [(tuple(e["profile"]), Fraction(e["welfare"])) for e in answer["pure_equilibria"]]


@pytest.mark.parametrize("name", example_names())
@pytest.mark.parametrize("alpha", ["0", "0.5"])
def test_game_on_each_example_and_on_its_export(cli, name, alpha):
    assert cli("example", name).status == 0
    market = replace(read_market(f"{name}.toml"), alpha=Fraction(alpha))
    options = "--egalitarian", "--json", "--certificate", "proof.json"
    answer = cli("game", f"{name}.toml", "--alpha", alpha, "--export", "out.nfg", *options).json
    assert listed(answer) == oracle.equilibria(market)
    assert (
        tuple(answer["optimum"]["profile"]),
        Fraction(answer["optimum"]["welfare"]),
    ) == oracle.optimum(market)
    assert answer["broken_assumptions"] == []
    assert check_file(Path("proof.json")).statement["wrae"] == answer["wrae"]
    dense = cli("game", "out.nfg", *options).json
    assert listed(dense) == listed(answer)
    for key in ("wrae", "equilibrium_count", "dominant_strategies"):
        assert dense[key] == answer[key]
    assert dense["egalitarian"]["wrae"] == answer["egalitarian"]["wrae"]


def test_people_see_names(cli):
    text = " ".join(cli("game", TOWNS, "--dynamics", "south, 1").out.split())
    assert "4 pure equilibria bakery cafe welfare WRaE none north+south 3/5 2/5" in text
    assert "best WRaE ≤ n/2 applies: bound 1, room 1" in text
    assert "from bakery: south, cafe: north stop after 0 moves" in text


def test_no_pure_equilibrium(cli):
    assert "No pure equilibrium" in cli("game", COPYCAT).out
    options = "--mixed", "--correlated", "--dynamics", "none", "--certificate", "proof.json"
    answer = cli("game", COPYCAT, *options, "--json").json
    assert (answer["pure_equilibria"], answer["wrae"]) == ([], None)
    assert len(answer["improving_cycle"]) == 4
    assert not answer["dynamics"]["converged"]
    # Each is indifferent: 0.6(1 - q) = 0.6q - 0.2 and 0.4p = 0.4(1 - p) - 0.1.
    assert answer["mixed_equilibria"] == [[["5/8", "3/8"], ["1/3", "2/3"]]]
    assert answer["correlated"]["min_welfare"] == answer["correlated"]["max_welfare"] == "-7/20"
    assert "no pure equilibrium" in str(check_file(Path("proof.json")))


def test_a_count_past_pythons_printing_limit(cli):
    n = 15_000
    write_market(Market([[0, 0]] * n, {(0, 1): Independent([0, 1])}), "ties.toml")
    run = cli("game", "ties.toml", "--limit", 2, "--json")
    answer = json.loads(run.out, parse_int=str)
    assert answer["equilibrium_count"].endswith(str(pow(2, n, 10**9)))
    assert (len(answer["pure_equilibria"]), answer["truncated"]) == (2, True)
    assert answer["wrae"] == {"best": "0", "worst": "1"}


def test_many_buyers_fit_a_terminal(cli):
    write_market(Market([[0, 0]] * 100, {}), "ties.toml")
    lines = cli("game", "ties.toml", "--limit", 30).out.splitlines()
    assert "≈1.26765e+30 pure equilibria" in lines
    assert len(lines) < 120
    assert max(map(len, lines)) <= 100


def test_a_page_honours_the_limit_and_has_tables_only(cli):
    write_market(Market([[0] * 16] * 2, {}), "ties.toml")
    for limit in (256, 30):
        assert cli("game", "ties.toml", "--limit", limit, "--html", "page.html").status == 0
        first = Path("page.html").read_text(encoding="utf-8").split("<tbody>")[1]
        assert first.count("<tr><td>") == limit
    cli("game", COPYCAT, "--mixed", "--correlated", "--html", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert "<td>none: 5/8, survey: 3/8</td>" in page and "<pre>" not in page


def test_sweep(cli):
    answer = cli("sweep", ARMS, "--json", "--plot", "phases.svg").json
    # A fund drops the images once α times their loss of 0.8 passes their extra gain.
    points = [p["from"] for p in answer["pieces"] if p["from"] == p["to"]]
    assert points == [str(Fraction(extra, 8)) for extra in (2, 4, 6)]
    assert answer["pieces"][0] == {
        "from": "0",
        "to": "1/4",
        "closed": [True, False],
        "pure_equilibria": [[3, 3, 3]],
        "equilibrium_count": 1,
        "truncated": False,
        "wrae": {"best": "6/5", "worst": "6/5"},
    }
    last = {"from": "3/4", "to": "1", "closed": [False, True]}
    assert answer["least_worst_wrae"] == {"value": "0", "pieces": [last]}
    assert "Theorem 2" in Path("phases.svg").read_text(encoding="utf-8")
    assert "for α in (1/2, 4/5]" in cli("sweep", COPYCAT).out


def test_a_filled_dot_shows_through_a_hollow_one():
    # At α = 1/4 the worst WRaE is still 6/5, and the best is not.
    market = read_market(ARMS)
    worst, best = games.phase_figure(market, games.sweep(market)).axes[0].collections

    def face(dots):
        return dots.get_facecolors()[dots.get_offsets().tolist().index([0.25, 1.2])].tolist()

    assert face(best) == face(worst) == worst.get_edgecolors()[0].tolist()


@pytest.mark.parametrize("arguments", [["game", "--mixed"], ["sweep"]])
def test_names_stay_text_in_a_page_and_a_terminal(cli, arguments):
    names = ["<script>$\\bad{$", "[red]{{ 7 * 7 }}"]
    write_market(replace(read_market(TOWNS), buyer_names=names), "<b>.toml")
    run = cli(*arguments, "<b>.toml", "--html", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert all(name in run.out and html.escape(name) in page for name in names)
    assert "<script>" not in page and "<b>" not in page
    assert ("<svg" in page) == (arguments[0] == "sweep")


@pytest.mark.parametrize("command", ["game", "sweep"])
def test_a_timeout_claims_nothing(cli, command):
    write_market(oracle.random_market(0, 30, 4), "hard.json")
    run = cli(command, "hard.json", "--timeout", 0.3, "--json", "--html", "page.html")
    assert (run.status, run.out) == (3, "")
    assert "no answer is claimed" in run.err
    assert not Path("page.html").exists()


@pytest.mark.parametrize("stage", ["tomllib.loads", "gamecert.kernel.checkers.market._equilibria"])
def test_a_timeout_interrupts_a_stage_that_never_looks_at_the_clock(cli, monkeypatch, stage):
    monkeypatch.setattr(stage, lambda *_, **__: [time.sleep(0.01) for _ in range(6000)])
    monkeypatch.delattr(signal, "SIGALRM", raising=False)
    handler = signal.getsignal(signal.SIGINT)
    run = cli("game", TOWNS, "--timeout", 0.3, "--certificate", "proof.json")
    assert (run.status, run.out) == (3, "")
    assert "timeout of 0.3 s" in run.err
    assert signal.getsignal(signal.SIGINT) is handler


def test_an_example_does_not_replace_a_file(cli):
    assert list(cli("example", "--json").json["examples"]) == example_names()
    Path("copycat.toml").write_text("mine")
    assert cli("example", "copycat").status == 2
    assert Path("copycat.toml").read_text() == "mine"
    assert cli("example", "copycat", "--force").status == 0
    assert cli("example", "copycat", "--out", "copycat.json").status == 0
    assert read_market("copycat.toml") == read_market("copycat.json") == read_market(COPYCAT)


def test_a_small_market_loads_nothing_heavy():
    script = (
        "import sys; from gamecert import games; "
        "market = games.read_market(games.example_path('two-towns')); "
        "games.certify(market), games.sweep(market); "
        "print(*{'numba', 'matplotlib', 'cvxpy', 'sympy', 'z3'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
    assert all(hasattr(games, name) for name in games.__all__)
