import math
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from algorithms.market import model
from algorithms.market.closeness import closeness
from algorithms.market.means import means_of
from algorithms.market.model import Independent, Joint, Market
from algorithms.market.online import equilibrium_regret, learn
from algorithms.market.schedule import Phase, corollary_alpha, doubling_phases
from benchmarks.zooming_baseline import numpy_learners
from gamecert.core.errors import InputError
from gamecert.core.replicates import stream
from instances.market.generated import additive_market, contested_market

SHARED = [F(step, 4) for step in range(-4, 5)]


@st.composite
def markets(draw):
    def table(values):
        return draw(st.lists(st.sampled_from(values), min_size=orders, max_size=orders))

    orders, buyers = 2 ** draw(st.integers(1, 3)), range(draw(st.integers(1, 3)))
    pairs = [(i, j) for i in buyers for j in buyers if i != j]
    externality = {pair: Independent(table(SHARED[4:7])) for pair in pairs}
    return Market([table(SHARED) for _ in buyers], externality, draw(st.sampled_from(SHARED[4:])))


def alone(market, buyer, order):
    return model.deviate((0,) * len(market.buyers), buyer, order)


def gaps(market, buyer):
    """From the full utility, with the others' orders fixed."""
    utilities = [model.utility(market, buyer, alone(market, buyer, o)) for o in market.orders]
    return [max(utilities) - utility for utility in utilities]


@given(markets(), st.sampled_from(["zooming", "ucb"]))
def test_regrets_follow_definitions_4_and_5(market, learner):
    rounds, means = 150, means_of(market)
    job = (means.gains, means.created, float(market.alpha), rounds, stream(3))
    pulls = numpy_learners(*job, zooming=learner == "zooming", lipschitz=3)
    result = learn(market, rounds, learner, lipschitz=3, seed=3)
    expected = [float(pulls[i] @ gaps(market, i)) for i in market.buyers]
    assert [e.mean for e in result.effective_regret] == pytest.approx(expected)
    # Welfare is additive over the buyers, so any pairing of their purchases has the same total.
    profiles = zip(*(np.repeat(market.orders, row) for row in pulls), strict=True)
    welfare = {profile: model.welfare(market, profile) for profile in market.profiles()}
    lost = sum(max(welfare.values()) - welfare[profile] for profile in profiles)
    assert result.welfare_regret.mean == pytest.approx(float(lost))
    assert result.welfare_curve[-1] == result.welfare_regret


@given(markets())
def test_equilibrium_regret_is_the_worst_wrae(market):
    welfare = {profile: model.welfare(market, profile) for profile in market.profiles()}
    best = [gaps(market, i) for i in market.buyers]
    worst = min(w for p, w in welfare.items() if not any(best[i][o] for i, o in enumerate(p)))
    phases = [Phase(4, 4, market.alpha), Phase(8, 3, market.alpha)]
    assert equilibrium_regret(market, phases) == 7 * (max(welfare.values()) - worst)


@given(markets(), st.sampled_from([F(1, 2), F(1), F(3, 2), F(3)]))
def test_closeness_matches_its_definition(market, slope):
    k = len(market.orders).bit_length() - 1
    for buyer, verdict in enumerate(closeness(market, slope)):
        gap = gaps(market, buyer)

        def fits(centre, order, gap=gap):
            flips = (centre ^ order).bit_count()
            return slope * (flips - 1) / k <= gap[order] <= slope * flips / k

        centres = [order for order in market.orders if gap[order] == 0]
        assert verdict.holds == any(all(fits(c, o) for o in market.orders) for c in centres)
        assert verdict.dominant in centres
        assert verdict.holds == (verdict.least <= slope <= (verdict.greatest if k > 1 else slope))
        if not verdict.holds:
            assert not fits(verdict.dominant, verdict.violation.order)
            assert verdict.violation.gap == gap[verdict.violation.order]


def test_closeness_is_exact_at_its_edge():
    assert closeness(Market([[0, F(1)]], {}))[0].holds
    assert not closeness(Market([[0, 1 + F(1, 10**30)]], {}))[0].holds


@pytest.mark.parametrize("alpha", [0, F(1, 3), 1])
@pytest.mark.parametrize(("buyers", "sellers"), [(1, 1), (2, 1), (3, 4), (2, 5), (2, 9)])
@pytest.mark.parametrize("generate", [additive_market, contested_market])
def test_generated_markets_are_within_the_model(generate, buyers, sellers, alpha):
    market = generate(buyers, sellers, alpha)
    assert all(verdict.holds for verdict in closeness(market))
    for buyer, gains in enumerate(market.gains):
        assert gains[0] == 0 and -1 <= min(gains) <= max(gains) <= 1
        assert all(
            0 <= model.created(market, buyer, alone(market, buyer, o)) <= 1 for o in market.orders
        )


@pytest.mark.parametrize(("sellers", "first"), [(2, 68), (4, 1938), (8, 43774)])
def test_the_schedule_leaves_zero_where_k4_ln_t_meets_t(sellers, first):
    assert sellers**4 * math.log(first) < first
    assert corollary_alpha(sellers, first - 1) == 0 < corollary_alpha(sellers, first)


def test_the_schedule_takes_the_smaller_rate():
    expected = 1 - 8 * 2**1.5 * math.log(10**6) ** 2 / 10**6
    assert corollary_alpha(2, 10**6) == pytest.approx(expected, abs=1e-9)


def test_doubling_restarts_the_learners_at_each_phases_alpha():
    market = contested_market(2, 2, "1/2")
    result = learn(market, 700, schedule=True, seed=1)
    assert [(p.horizon, p.rounds) for p in result.phases] == [
        *((2**i, 2**i) for i in range(1, 9)),
        (512, 190),
    ]
    assert result.phases[3].alpha == 0 < result.phases[-2].alpha < result.phases[-1].alpha
    means, generator, expected = means_of(market), stream(1), np.zeros(2)
    for horizon, rounds, alpha in result.phases:
        job = (means.gains, means.created, float(alpha), horizon, generator)
        pulls = numpy_learners(*job, rounds=rounds)
        at_alpha = Market(market.gains, market.externality, alpha)
        expected += [float(pulls[i] @ gaps(at_alpha, i)) for i in range(2)]
    assert result.runs[0].effective_regret == pytest.approx(expected)
    assert len(result.runs[0].welfare_curve) == len(result.times)
    assert {phase.alpha for phase in doubling_phases(700, 2, F(1, 3))} == {F(1, 3)}


def test_a_run_is_the_same_alone_or_among_many():
    market = contested_market(2, 3)
    alone, many = learn(market, 2e3, seed=4), learn(market, 2000, seed=4, runs=20)
    assert np.array_equal(alone.runs[0].welfare_curve, many.runs[0].welfare_curve)
    assert many.welfare_regret.low < many.welfare_regret.mean < many.welfare_regret.high


def test_joint_externality_is_refused_unless_it_ignores_the_victims_order():
    gains = [[0, F(1, 2)], [0, F(1, 2)]]
    with pytest.raises(InputError, match="learner only for independent"):
        learn(Market(gains, {(0, 1): Joint([[0, 0], [0, 1]])}), 10)
    assert means_of(Market(gains, {(0, 1): Joint([[0, 0], [1, 1]])})).created.tolist() == [
        [0, 1],
        [0, 0],
    ]
