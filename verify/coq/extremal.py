"""Exports the supremum of WRaE over the markets of a small shape, as statements about reals.

What is written here is trusted, like the statement printer. The proofs are searched for afresh.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

from algorithms.market.model import Market, welfare
from instances.market.unknown import unknown_market
from verify.claims.market.equilibria import stable, within_model
from verify.coq.explicit import always
from verify.coq.part import NotExported, Part, require_at_most
from verify.kernel.long_numbers import long_rational
from verify.symbolic.functions import all_of, any_of, exact, implies, real
from verify.symbolic.term import Formula, Real

MAX_CHOICES = 3
"""The most buyers times sellers."""


def export_extremal(statement: Any, proof: Any) -> list[Part]:
    require_at_most(statement["buyers"] * statement["sellers"], MAX_CHOICES, "buyers times sellers")
    supremum, attained = exact(long_rational(statement["supremum"])), statement["attained"]

    def market(entry: Callable[[str], Real]) -> Market:
        shape = statement["buyers"], 2 ** statement["sellers"], statement["externality"]
        return unknown_market(entry, *shape, exact(long_rational(statement["alpha"])))

    def wrae_is(market: Market, great: Callable[[Real], Formula]) -> Formula:
        """There is an equilibrium, and the WRaE is great."""
        levels = {s: exact(welfare(market, s)) for s in market.profiles()}
        loses = {s: any_of(great(top - levels[s]) for top in levels.values()) for s in levels}
        if statement["wrae"] == "worst":
            return any_of(stable(market, s) & loses[s] for s in levels)
        exists = any_of(stable(market, s) for s in levels)
        return exists & all_of(implies(stable(market, s), loses[s]) for s in levels)

    every = market(real)
    beyond = wrae_is(every, lambda regret: regret > supremum if attained else regret >= supremum)
    above = always("No market goes past the supremum.", [within_model(every)], ~beyond)

    delta = real("delta")
    path = {name: [*map(long_rational, pair)] for name, pair in proof["path"].items()}
    near = market(lambda name: path[name][0] + path[name][1] * delta)
    slope = 0 if attained else 4 * sum(abs(change) for _, change in path.values())
    close = within_model(near) & wrae_is(near, lambda regret: regret >= supremum - slope * delta)
    for digits in (1, 3, 9, 27):
        with suppress(NotExported):
            small = [delta > 0, delta <= Fraction(1, 10**digits)]
            return [above, always("These markets attain it, or tend to it.", small, close)]
    raise NotExported("no proof was found that the path tends to the supremum")
