"""Markets that hold floats, as the exact markets that they stand for."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

from algorithms.market import model
from algorithms.market.model import Independent, Joint, Market, Profile
from gamecert.core.exact import rational
from gamecert.core.formula import Scalar
from gamecert.finite.floats import denoised


def exact_numbers(values: Sequence[Scalar]) -> Sequence[Scalar]:
    if set(map(type, values)) <= {int, Fraction}:
        return values
    return [x if type(x) is Fraction else rational(x) for x in denoised(values)]


def exact_market(market: Market) -> Market:
    def rows(table: Independent | Joint) -> Sequence[Sequence[Scalar]]:
        return [table.losses] if isinstance(table, Independent) else table.losses

    tables = [market.gains, *map(rows, market.externality.values())]
    given = list(chain.from_iterable(chain.from_iterable(tables)))
    values, (alpha,) = exact_numbers(given), exact_numbers([market.alpha])
    if values is given:
        return replace(market, alpha=alpha)
    stream = iter(values)
    gains, *losses = (tuple(tuple(islice(stream, len(row))) for row in table) for table in tables)
    externality = {
        pair: Independent(exact[0]) if isinstance(table, Independent) else Joint(exact)
        for (pair, table), exact in zip(market.externality.items(), losses, strict=True)
    }
    return replace(market, gains=gains, externality=externality, alpha=alpha)


def is_equilibrium(market: Market, profile: Profile) -> bool:
    """Whether no buyer gains strictly by changing its order, in exact arithmetic."""
    return model.is_equilibrium(exact_market(market), profile)
