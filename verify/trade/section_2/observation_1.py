from algorithms.trade.protocol import gft
from gamecert.audit.api import ForAll, Real, between, claim


@claim("trade.obs1", source="Observation 1")
def one_price_suffices(s: Real, b: Real, p: Real, q: Real, price: Real) -> ForAll:
    r"""One price is as good as two.

    For any valuations, a single price $\pi \in [p, q]$ gains at least as much from trade as the
    pair $(p, q)$.
    """
    single, pair = gft(price, price, s, b), gft(p, q, s, b)
    return ForAll(given=[between(p, price, q)], then=single >= pair, but_not=single == pair)
