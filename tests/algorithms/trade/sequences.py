"""Random sequences that are full of ties and near-ties, and the definitions to test against."""

from fractions import Fraction as F

from hypothesis import strategies as st

TINY = F(1, 10**30)

coarse = st.builds(F, st.integers(0, 12), st.just(12))
nudged = st.builds(lambda x, k: min(F(1), max(F(0), x + k * TINY)), coarse, st.integers(-2, 2))
anything = st.one_of(coarse, nudged, st.fractions(0, 1))


def sequences(max_size=10):
    return st.one_of(
        st.lists(st.tuples(values, values), min_size=1, max_size=max_size)
        for values in (coarse, nudged, anything)
    )


def gain(pairs, price):
    return sum((b - s for s, b in pairs if s <= price <= b), F(0))


def brute_best(pairs):
    prices = sorted({F(0), F(1), *(value for pair in pairs for value in pair)})
    price = max(prices, key=lambda p: gain(pairs, p))
    return price, gain(pairs, price)
