"""Each kind of finite problem: Coq accepts the right answer, and refuses a wrong one."""

import json
from fractions import Fraction as F

import pytest

from algorithms.market.certificate import certify
from algorithms.trade.minimax.regret import minimax_regret
from gamecert.coq.export import EXPORTERS, export
from gamecert.coq.part import NotExported
from gamecert.coq.run import check_certificates
from gamecert.finite.certificates import pure_certificate
from gamecert.finite.correlated import correlated_range
from gamecert.finite.dense import solve
from gamecert.finite.nash import mixed_equilibria
from gamecert.kernel.certificate import CHECKERS
from instances.market.independent import tied_market
from instances.market.joint import theorem5_market
from instances.market.symmetric import theorem7_market
from tests.coq.answers import CHICKEN, altered, game, together
from verify.market.extremal.supremum import extremal

POINTS = [(0, F(1, 3)), (F(1, 2), 1), (F(1, 4), F(3, 4))]
DEGENERATE = game([[3, 3], [2, 5], [0, 6]], [[3, 3], [2, 6], [3, 1]])


def pure(game, egalitarian=False):
    return pure_certificate(game, solve(game, egalitarian=egalitarian), egalitarian=egalitarian)


def market():
    return certify(theorem7_market(3, F(1, 100))).certificate


def minimax():
    return minimax_regret(POINTS, 2, "one-bit", 2, 1).certificate


def test_each_kind_has_an_export():
    assert CHECKERS.keys() - EXPORTERS.keys() == {"all"}


def test_right_answers(coq):
    whole = together(
        market(),
        certify(tied_market(3, F(1, 3)), 2).certificate,
        certify(theorem5_market(1, 0)).certificate,
        pure(DEGENERATE),
        pure(CHICKEN, egalitarian=True),
        mixed_equilibria(DEGENERATE, certify=True).certificate,
        correlated_range(CHICKEN).certificate,
        correlated_range(DEGENERATE, coarse=True).certificate,
        minimax(),
        minimax_regret(POINTS, 3, "full", 1, 1).certificate,
        minimax_regret(POINTS, 2, "two-bit", 1, 2).certificate,
        extremal("independent", 2, 1, "1/3", "worst").certificate,
        extremal("symmetric", 3, 1, 0, "best").certificate,
        extremal("joint", 2, 2, "49/100", "best").certificate,
    )
    assert coq(games=export(whole)) == {"games": None}


def test_wrong_answers(coq):
    solved, regret = market(), minimax()
    value = F(regret["statement"]["value"])
    supremum = extremal("symmetric", 2, 1, 0, "best").certificate
    wrong = {
        "passed": altered(supremum, supremum="9/10"),
        "not_approached": altered(supremum, supremum="11/10"),
        "not_attained": altered(supremum, attained=True),
        "count": altered(solved, equilibrium_count="1"),
        "wrae": altered(solved, wrae={"best": "1/50", "worst": "3"}),
        "optimum": altered(pure(CHICKEN), optimum={"profile": [0, 1], "welfare": "9"}),
        "too_high": altered(regret, value=str(value + F(1, 1000))),
        "too_low": altered(regret, value=str(value - F(1, 1000))),
        "support": altered(regret, feedback="full", support=[["0", "1"]] * 3),
    }
    refusals = coq(**{f"wrong_{name}": export(forged) for name, forged in wrong.items()})
    assert all("Coq refused" in (refusal or "") for refusal in refusals.values()), refusals


def test_wrong_answers_have_no_explicit_proof():
    mixed = mixed_equilibria(CHICKEN, certify=True).certificate
    listed, half = mixed["statement"]["equilibria"], ["1/2", "1/2"]
    segment = mixed_equilibria(game([[1], [1]], [[0], [0]]), certify=True).certificate
    correlated = correlated_range(CHICKEN).certificate
    for forged in (
        altered(mixed, equilibria=listed[1:], components=[[0], [1]]),
        altered(mixed, equilibria=[*listed, [half, half]], components=[[0], [1], [2], [3]]),
        altered(mixed, components=[[0, 1], [2]]),
        altered(segment, components=[[0], [1]]),
        altered(segment, equilibria=[[half, ["1"]]], components=[[0]], complete=False),
        altered(correlated, max_welfare="10"),
        altered(correlated, max_welfare="11"),
    ):
        with pytest.raises(NotExported, match="no proof was found"):
            export(forged)


def test_a_wrong_answer_takes_no_other_with_it(coq):
    """They are first put to Coq together."""
    wrong = altered(pure(CHICKEN), count=1)
    run = check_certificates({"first": pure(CHICKEN), "wrong": wrong, "last": pure(DEGENERATE)})
    assert run.failures.keys() == {"wrong"}
    assert run.failures["wrong"].reason.startswith("Coq refused claim_wrong.v")


def test_the_command(coq, cli, tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("a (*b.json", "a_(*B.json"):
        (tmp_path / "in" / name).write_text(json.dumps(market()))
    answer = cli("check", tmp_path / "in", "--coq", "--out", tmp_path / "out", "--json").json
    assert answer["coq"] and [entry["coq"] for entry in answer["certificates"]] == [True, True]
    kept = {entry["coq_file"].lower() for entry in answer["certificates"]}
    assert len(kept) == 2
    assert kept < {str(file).lower() for file in (tmp_path / "out").iterdir()}
    again = cli("check", tmp_path / "in", "--coq", "--out", tmp_path / "out")
    assert (again.status, "is not empty" in again.err) == (2, True)


def test_the_command_claims_nothing_past_the_limit_or_after_a_rejection(coq, cli, tmp_path):
    (tmp_path / "large.json").write_text(json.dumps(certify(tied_market(13, 0), 1).certificate))
    run = cli("check", tmp_path, "--coq")
    assert run.status == 3
    assert "too large for Coq: the limit is 12 players\nCoq accepted 0 of 1" in run.out
    (tmp_path / "wrong.json").write_text(json.dumps(altered(market(), equilibrium_count="1")))
    run = cli("check", tmp_path, "--coq", "--json")
    assert run.status == 1
    assert [entry["coq"] for entry in json.loads(run.out)["certificates"]] == [False, False]


def test_without_coq(cli, tmp_path, monkeypatch):
    file = tmp_path / "market.json"
    file.write_text(json.dumps(market()))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert cli("check", file).status == 0
    run = cli("check", file, "--coq")
    assert (run.status, run.out) == (2, "")
    assert "apt install coq libcoq-coquelicot" in run.err
