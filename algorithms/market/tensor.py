"""A small market written out profile by profile, for the questions that need a normal form."""

from fractions import Fraction
from itertools import islice

import numpy as np

from algorithms.market.model import Market
from algorithms.market.names import buyer_names, order_name, seller_names
from algorithms.market.tables import Tables, Weights
from gamecert.core.errors import LimitReached
from gamecert.finite.normal_form import NormalForm, packed, scaled

MAX_PAYOFFS = 2**21
_BATCH = 4096


def normal_form(market: Market) -> NormalForm:
    """The buyers' utilities at every profile, transfers included."""
    buyers, orders = len(market.buyers), len(market.orders)
    if buyers > MAX_PAYOFFS.bit_length() or buyers * orders**buyers > MAX_PAYOFFS:
        raise LimitReached(
            f"{buyers:,} buyers with {orders:,} orders pass the limit of {MAX_PAYOFFS:,} payoffs "
            "for writing a market out in normal form"
        )
    tables = Tables(market)
    weights = Weights.of_utility(tables.alpha)
    game, profiles, batches = tables.whole_game(weights), market.profiles(), []
    while batch := list(islice(profiles, _BATCH)):
        batches.append(game.payoffs(np.array(batch)))
    scale = tables.scale * weights.scale
    values = np.vstack(batches).T.ravel().tolist()
    ratios = {value: Fraction(value, scale).as_integer_ratio() for value in set(values)}
    entries, denominator = scaled([ratios[value] for value in values])
    names = [order_name(seller_names(market), order) for order in market.orders]
    return NormalForm(
        (orders,) * buyers,
        packed(entries),
        denominator,
        buyer_names(market),
        [names] * buyers,
        f"A data market at alpha = {tables.alpha}",
    )
