import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, permutations
from math import comb

import pytest
from hypothesis import given, settings

from algorithms.market import spans
from algorithms.market.certificate import certify
from algorithms.market.model import Independent, Joint, Market
from algorithms.market.solve import solve
from algorithms.market.sweep import sweep
from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected
from tests.algorithms.market import oracle
from tests.finite.oracle import damaged, edited

pytestmark = pytest.mark.filterwarnings("error")


def check_diagram(market, equilibria_at):
    pieces = sweep(market).pieces
    assert sweep(market, certify=True).pieces == pieces
    assert (pieces[0].start, pieces[0].closed[0]) == (0, True)
    assert (pieces[-1].end, pieces[-1].closed[1]) == (1, True)
    for left, right in pairwise(pieces):
        assert left.end == right.start
        assert left.closed[1] != right.closed[0]
        assert left.equilibria != right.equilibria
    for piece in pieces:
        assert piece.start < piece.end or piece.closed == (True, True)
        hair = (piece.end - piece.start) / 10**50
        ends = piece.start + hair * (not piece.closed[0]), piece.end - hair * (not piece.closed[1])
        for alpha in {*ends, sum(ends) / 2}:
            assert oracle.pairs(piece.equilibria) == equilibria_at(replace(market, alpha=alpha))


@settings(max_examples=40)
@given(oracle.markets(shapes=oracle.SHAPES[:6]))
def test_pieces_match_brute_force(market):
    check_diagram(market, oracle.equilibria)


@settings(max_examples=10)
@given(oracle.markets(shapes=oracle.SHAPES[1:]))
def test_short_stretches_find_what_one_stretch_finds(engine, market):
    whole = sweep(market)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spans, "_FEW_PROFILES", 0)
        assert sweep(market) == whole == sweep(market, certify=True)


@pytest.mark.parametrize("numbers", ["few values", "distinct", "denominators of 10^30"])
def test_pieces_of_a_larger_market_match_the_solver(numbers):
    market = oracle.random_market(1, 6, 4, numbers)
    check_diagram(market, lambda at: oracle.pairs(solve(at).equilibria))


def test_three_orders_that_tie_at_one_point():
    third = Fraction(1, 3)
    market = Market([[0, third, 2 * third], [0, -1, -1]], {(0, 1): Independent([0, 1, 2])})
    diagram = sweep(market)
    assert [(p.start, p.end, p.closed, p.count, p.worst_wrae) for p in diagram.pieces] == [
        (0, third, (True, False), 1, 4 * third),
        (third, third, (True, True), 3, 4 * third),
        (third, 1, (False, True), 1, 0),
    ]
    assert diagram.safest == diagram.pieces[2:]


@settings(max_examples=40)
@given(oracle.markets(shapes=oracle.SHAPES[1:7]) | oracle.alike_markets())
def test_solving_at_turning_points_finds_what_following_profiles_finds(market):
    def overflow(*arguments):
        raise spans.TooManyProfiles

    followed = sweep(market)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(spans, "group_spans", overflow)
        assert sweep(market) == followed


def test_identical_buyers_with_more_equilibria_than_can_be_followed():
    # Buying costs each other buyer 1, and 1 more if that one buys too.
    n, crowd = 24, Joint([[0, 0], [1, 2]])
    market = Market([[0, 20]] * n, dict.fromkeys(permutations(range(n), 2), crowd))

    def count(alpha):
        def lead(others):
            return 20 - others - alpha * (n - 1)

        stable = (k for k in range(n + 1) if (k == 0 or lead(k - 1) >= 0) and lead(k) <= 0)
        return sum(comb(n, k) for k in stable)

    pieces = sweep(market, limit=0).pieces
    assert [p.start for p in pieces if p.start == p.end] == [Fraction(k, n - 1) for k in range(21)]
    assert all(piece.count == count((piece.start + piece.end) / 2) for piece in pieces)


def test_forged_certificates():
    honest = sweep(oracle.random_market(1, 3, 4), certify=True).certificate
    pieces, searches = ("statement", "pieces"), ("proof", 0, "equilibria")
    first, second, third, *_ = honest["statement"]["pieces"]
    middle = str(Fraction(first["to"]) / 2)
    cut = [first | {"to": middle, "closed": [True, False]}, first | {"from": middle}]
    moved = [first | {"to": middle}, second | {"from": middle}]
    merged = [first | {"to": third["to"], "closed": [True, third["closed"][1]]}]
    for path, change in [
        (pieces, lambda all_: all_[:-1]),
        (pieces, lambda all_: cut + all_[1:]),
        (pieces, lambda all_: moved + all_[2:]),
        (pieces, lambda all_: merged + all_[3:]),
        ((*pieces, 1, "equilibrium_count"), lambda count: str(int(count) + 1)),
        (searches, lambda _: []),
        ((*searches, 0, "to"), lambda _: "1/2"),
        ((*searches, 0, "steps"), lambda steps: steps[:-1]),
    ]:
        with pytest.raises(Rejected):
            check(edited(honest, path, change))
    # The search at α = 0 alone drops profiles that are equilibria further on.
    at_zero = certify(oracle.random_market(1, 3, 4)).certificate["proof"][0]["equilibria"]
    with pytest.raises(Rejected, match="not beaten"):
        check(edited(honest, (*searches, 0, "steps"), lambda _: at_zero))
    for seed in range(60):
        forged = honest | {"proof": damaged(honest["proof"], random.Random(seed))}
        with pytest.raises(Rejected):
            check(edited(forged, pieces, lambda all_: merged + all_[3:]))
