"""Random markets, and their answers by brute force from the model's definitions."""

import random
from fractions import Fraction
from itertools import permutations

from hypothesis import strategies as st

from algorithms.market.model import Independent, Joint, Market, is_equilibrium, welfare

NUMBERS = {
    "ties": lambda draw: Fraction(draw.randint(0, 1)),
    "few values": lambda draw: Fraction(draw.randint(-2, 3), 4),
    "distinct": lambda draw: Fraction(draw.randint(0, 1000), 1000),
    "denominators of 10^30": lambda draw: Fraction(draw.randint(0, 10**30), 10**30),
    "differences of 10^-40": lambda draw: (
        draw.randint(0, 1) + Fraction(draw.randint(-1, 1), 10**40)
    ),
    "unrelated denominators": lambda draw: Fraction(10**30, 10**30 + draw.randrange(10**30)),
    "near 2^63": lambda draw: Fraction(draw.choice([0, 2**62, 2**63 - 1, -(2**63), 2**44 + 1])),
    "all sizes": lambda draw: draw.randint(0, 2) * Fraction(10) ** draw.choice([-300, 0, 0, 300]),
}
ALPHAS = [0, Fraction(1, 2), 1, Fraction(1, 3), Fraction(1, 2) + Fraction(1, 10**40), 2]
SHAPES = [(1, 4), (2, 2), (2, 3), (2, 4), (3, 1), (3, 2), (3, 3), (3, 4), (4, 2), (4, 3), (6, 2)]


def random_market(seed, buyers, orders, numbers="distinct", alpha=0, kinds="j"):
    """`kinds` are drawn for each pair: joint, independent, separable though joint, or none."""
    draw = random.Random(seed)

    def row():
        return [NUMBERS[numbers](draw) for _ in range(orders)]

    externality = {}
    for pair in permutations(range(buyers), 2):
        kind = draw.choice(kinds)
        if kind == "j":
            externality[pair] = Joint([row() for _ in range(orders)])
        elif kind == "i":
            externality[pair] = Independent(row())
        elif kind == "s":
            columns = row()
            externality[pair] = Joint([[a + b for b in columns] for a in row()])
    return Market([row() for _ in range(buyers)], externality, alpha)


@st.composite
def markets(draw, numbers=None, shapes=SHAPES):
    return random_market(
        draw(st.integers(0, 2**32)),
        *draw(st.sampled_from(shapes)),
        numbers or draw(st.sampled_from(list(NUMBERS))),
        draw(st.sampled_from(ALPHAS)),
        draw(st.sampled_from(["j", "j", "jis-", "j------", "is-"])),
    )


@st.composite
def alike_markets(draw):
    """Buyers of a few types, who share their tables and perhaps their gains."""
    buyers, orders = draw(st.sampled_from([(3, 4), (4, 3), (5, 2), (6, 2)]))
    numbers = draw(st.sampled_from(["ties", "few values", "differences of 10^-40"]))
    pool = random_market(draw(st.integers(0, 2**32)), buyers, orders, numbers)
    kinds = draw(st.lists(st.integers(0, 1), min_size=buyers, max_size=buyers))
    tables = [*pool.externality.values()]
    pairs = list(permutations(range(buyers), 2))
    absent = draw(st.sets(st.sampled_from(pairs)))
    losses = {(i, j): tables[2 * kinds[i] + kinds[j]] for i, j in pairs if (i, j) not in absent}
    gains = pool.gains if draw(st.booleans()) else [pool.gains[kind] for kind in kinds]
    return Market(gains, losses, draw(st.sampled_from(ALPHAS)))


def equilibria(market):
    return [(p, welfare(market, p)) for p in market.profiles() if is_equilibrium(market, p)]


def optimum(market):
    return max(((p, welfare(market, p)) for p in market.profiles()), key=lambda entry: entry[1])


def pairs(outcomes):
    return [(outcome.profile, outcome.welfare) for outcome in outcomes]
