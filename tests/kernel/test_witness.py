"""Points with irrational coordinates: correct ones are accepted, and forgeries rejected."""

from random import Random

import pytest

from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected
from tests.kernel.mutants import malformed, plausible
from tests.kernel.oracle import confirm
from tests.kernel.writing import accepted, combine, e, exists, have, times

OPEN = "a case is left open"


def root(function, low, high, *steps):
    return {"root": e(function), "between": [low, high], "proof": list(steps)}


def at(goal, *steps, **coordinates):
    """Keywords keep their order."""
    witness = [[name, e(x) if isinstance(x, str) else x] for name, x in coordinates.items()]
    certificate = exists(coordinates, goal, *steps)
    return certificate | {"format": 2, "proof": {"witness": witness, "steps": list(steps)}}


TWO = root("(- (* x x) 2)", "1", "2")
AWAY_FROM_ZERO = have("(< 0 x)", combine("(<= x 0)", "(<= 1 x)", times()))

PROOFS = {
    "a root": at("(= (* x x) 2)", x=TWO),
    "its interval is known": at("(< 0 x)", AWAY_FROM_ZERO, x=TWO),
    "a term in a root": at("(and (= (* x x) 2) (= (- y x) 1))", x=TWO, y="(+ x 1)"),
    "two roots": at("(and (= (* x x) 2) (= (^ y 3) 2))", x=TWO, y=root("(- (^ y 3) 2)", "1", "2")),
    "a quotient in a root": at("(= y y)", AWAY_FROM_ZERO, x=TWO, y="(/ 1 x)"),
    "a closed term": at("(= (* x x) 2)", x="(sqrt 2)"),
    "a root of a quotient": at(
        "(= (/ 3 x) 2)", AWAY_FROM_ZERO, x=root("(- 2 (/ 3 x))", "1", "2", AWAY_FROM_ZERO)
    ),
}

FORGERIES = {
    "no change of sign": (at("(= (* x x) -1)", x=root("(+ (* x x) 1)", "-1", "1")), OPEN),
    "signs the wrong way round": (at("(< 0 1)", x=root("(- 0 x)", "-1", "1")), OPEN),
    "a pole": (at("(= (/ 1 x) 0)", x=root("(/ 1 x)", "-1", "1")), OPEN),
    "the jump of a power": (at("(= (pow 0 x) 1/2)", x=root("(- 1/2 (pow 0 x))", "0", "1")), OPEN),
    "a floor": (at("(= (floor x) 1/2)", x=root("(- (floor x) 1/2)", "0", "1")), "of floor"),
    "a branch": (at("(< 1 0)", x=root("(if (< x 0) -1 1)", "-1", "1")), "no derivative"),
    "ends in the wrong order": (at("(< 1 0)", x=root("(- 0 x)", "1", "-1")), "start below"),
    "an empty interval": (at("(< 1 0)", x=root("x", "0", "0")), "start below"),
    "a jump behind a later name": (
        at("(= y 1/2)", x=root("(- y 1/2)", "0", "1"), y="(floor x)"),
        "before it",
    ),
    "a jump behind an earlier name": (
        at("(= y 1/2)", y="(floor x)", x=root("(- y 1/2)", "0", "1")),
        "before it",
    ),
    "a term in itself": (at("(= x (+ x 1))", x="(+ x 1)"), "before it"),
    "an undefined term": (at("(= x x)", x="(/ 1 0)"), OPEN),
    "an integral": (at("(< 0 1)", x="(integral u 0 1 u)"), "may not hold an integral"),
    "another root": (at("(< x 0)", x=TWO), OPEN),
    "the root as its own proof": (at("(< 1 0)", x=root("1", "0", "1")), OPEN),
}


@pytest.mark.parametrize("name", PROOFS)
def test_a_correct_point_is_accepted(name):
    check(PROOFS[name])
    confirm(PROOFS[name], Random(0))


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forgery_is_rejected(name):
    forgery, reason = FORGERIES[name]
    with pytest.raises(Rejected, match=reason):
        check(forgery)


def test_each_variable_takes_one_coordinate():
    twice = at("(and (= x 1) (= y y))", x="1", y="2")
    twice["proof"]["witness"][1][0] = "x"
    with pytest.raises(Rejected, match="one coordinate"):
        check(twice)


def test_a_root_may_not_use_the_names_of_the_statement():
    forgery = at("(= d 1/2)", x=root("(- d 1/2)", "0", "1"))
    forgery["statement"]["definitions"] = [["d", ["floor", "x"]]]
    with pytest.raises(Rejected, match="before it"):
        check(forgery)


def test_the_summary_says_which_point():
    assert str(check(PROOFS["a term in a root"])).startswith(
        "at x from 1 to 2 with x·x − 2 = 0, y = x + 1: "
    )


def test_every_accepted_mutant_is_true():
    random, kept = Random(0), 0
    for certificate in PROOFS.values():
        for mutate in (plausible, malformed) * 60:
            if accepted(mutant := mutate(certificate, random)):
                confirm(mutant, random)
                kept += 1
    assert kept >= 10
