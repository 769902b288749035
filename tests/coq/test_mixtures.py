"""Values, dominance, Nash equilibria and sweeps: Coq accepts right answers, and no forged one."""

import json
from fractions import Fraction as F
from random import Random

import pytest

from algorithms.market.model import Joint, Market
from algorithms.market.sweep import sweep
from gamecert.coq.export import export
from gamecert.coq.part import NotExported, PartlyExported
from gamecert.finite.dominance import iterated_dominance
from gamecert.finite.nash import mixed_equilibria, one_equilibrium
from gamecert.finite.normal_form import NormalForm
from instances.market.independent import tied_market
from instances.market.joint import theorem5_market
from instances.market.symmetric import theorem7_market
from tests.coq.answers import CHICKEN, altered, game, together

MATRIX = game([[3, -1, F(1, 2)], [-2, 4, 1]], [[-2, 2, F(1, 2)], [3, -3, 0]])
# The last row is dominated only by a mixture, and the last column only once that row is gone.
MIXTURE = game([[3, 0, 0], [0, 3, 3], [1, 1, 1]], [[1, 2, 0], [2, 1, 0], [0, 0, 5]])
# Each of three players would match the next, but the last would differ from the first.
JORDAN = NormalForm.from_function((2, 2, 2), lambda i, s: s[i] ^ s[(i + 1) % 3] ^ (i < 2))
# If both buy, the first costs the second 1. Who stays out depends on who pays for that.
NUISANCE = Market([[0, F(1, 2)], [0, F(1, 3)]], {(0, 1): Joint([[0, 0], [0, 1]])}, 0)


def drawn(seed, shape):
    return NormalForm.from_function(shape, lambda i, s: F(Random(f"{seed}{i}{s}").randint(0, 9), 7))


def swept(market):
    return sweep(market, certify=True).certificate


def test_right_answers(coq):
    games = [drawn(seed, shape) for seed in range(3) for shape in ((2, 6), (2, 3, 2))]
    whole = together(
        one_equilibrium(MATRIX).certificate,
        mixed_equilibria(JORDAN).certificate,
        *(one_equilibrium(one).certificate for one in games[::2]),
        *(iterated_dominance(one).certificate for one in (MIXTURE, CHICKEN, *games)),
        *map(
            swept,
            (NUISANCE, theorem7_market(3, F(1, 100)), theorem5_market(1, 0), tied_market(3, 0)),
        ),
    )
    assert coq(mixtures=export(whole)) == {"mixtures": None}


def forgeries():
    value = one_equilibrium(MATRIX).certificate
    yield altered(value, value="1")
    yield altered(value, equilibrium=[["1", "0"], ["0", "1", "0"]], value="-1")
    unequal = value["statement"]["game"]["payoffs"][0], ["1"] * 6
    yield altered(value, game={"shape": [2, 3], "payoffs": unequal})

    nash, half = one_equilibrium(CHICKEN).certificate, ["1/2", "1/2"]
    yield altered(nash, equilibria=[[half, half]])
    yield altered(nash, equilibria=[[["0", "0"], ["0", "0"]]])
    yield altered(nash, equilibria=nash["statement"]["equilibria"] * 2)

    removal = iterated_dominance(MIXTURE).certificate
    row, column = removal["statement"]["removed"]
    yield altered(removal, removed=[column, row])
    yield altered(removal, removed=[row | {"by": ["1/3", "2/3", "0"]}, column])  # only weakly
    yield altered(removal, surviving=[[0, 1], [0, 2]])
    early = altered(removal, removed=[row], surviving=[[0, 1], [0, 1, 2]])
    early["proof"]["beliefs"][1].append({"profiles": [[2, 0]], "weights": ["1"]})
    yield early

    diagram = swept(NUISANCE)
    first, second, *rest = pieces = diagram["statement"]["pieces"]
    middle = str((F(first["from"]) + F(pieces[-1]["to"])) / 1000)
    yield altered(diagram, pieces=pieces[:-1])
    yield altered(diagram, pieces=[first | {"equilibrium_count": "7"}, second, *rest])
    side = not first["closed"][1]
    moved = first | {"closed": [True, side]}, second | {"closed": [not side, second["closed"][1]]}
    yield altered(diagram, pieces=[*moved, *rest])
    halves = first | {"to": middle, "closed": [True, True]}, first | {"from": middle}
    halves[1]["closed"] = [False, first["closed"][1]]
    yield altered(diagram, pieces=[*halves, second, *rest])


def test_forged_answers(coq):
    """`Fail` holds only if Coq refuses the proof, so one file serves for all."""
    blocks = []
    for number, forged in enumerate(forgeries()):
        text = export(forged).partition(" Qed.\nEnd Proof")[0]
        blocks.append(f"Module Forged{number}.\n{text} Fail Qed. Abort.\n")
        blocks.append(f"End Proof_of_statement.\nEnd Forged{number}.\n")
    ending = "Definition statement := True.\nDefinition proved : statement := I.\n"
    assert coq(forged="".join(blocks) + ending) == {"forged": None}


def test_pieces_must_follow_on():
    diagram = swept(NUISANCE)
    with pytest.raises(NotExported, match="do not follow on"):
        export(altered(diagram, pieces=diagram["statement"]["pieces"][1:]))


def test_a_count_is_not_rounded():
    diagram = swept(NUISANCE)
    first, *rest = diagram["statement"]["pieces"]
    with pytest.raises(NotExported, match="not whole"):
        export(altered(diagram, pieces=[first | {"equilibrium_count": "3/2"}, *rest]))


def test_what_coq_does_not_check_is_named():
    listed = one_equilibrium(CHICKEN).certificate
    enclosure = [[{"between": ["0", "1"]}] * 2] * 2
    with pytest.raises(NotExported, match="does not check an enclosure"):
        export(altered(listed, equilibria=[enclosure]))
    for change, words in (
        ({"equilibria": [*listed["statement"]["equilibria"], enclosure]}, "each enclosure"),
        ({"complete": True}, "no other"),
        ({"continuum": True}, "infinitely many"),
    ):
        with pytest.raises(PartlyExported, match=words):
            export(together(listed, altered(listed, **change)))


def test_a_part_earns_no_mark(coq, cli, tmp_path):
    file = tmp_path / "complete.json"
    file.write_text(json.dumps(mixed_equilibria(JORDAN, certify=True).certificate))
    run = cli("check", file, "--coq")
    assert run.status == 3
    assert "Coq checked only part of" in run.out
    assert (
        "the kernel alone checks that there is no other equilibrium\nCoq accepted 0 of" in run.out
    )
