"""The exact supremum of WRaE over all markets of a shape, with its proof and a market near it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from numbers import Integral
from typing import Any, Literal, TypeAlias, get_args

from algorithms.market.guarantees import scope
from algorithms.market.model import Market
from algorithms.market.solve import solve
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.exact import excerpt, rational
from gamecert.core.watch import Watch
from gamecert.finite.exact_text import exact_text
from gamecert.kernel.certificate import FORMAT, Theorem, check
from instances.market.unknown import Externality, unknown_market
from verify.market.extremal.cases import Found, search

Wrae: TypeAlias = Literal["best", "worst"]
Entries: TypeAlias = dict[str, Fraction]

LIMITS = 5, 9
"""The most buyers, and the most buyers times sellers."""
LIMITS_WITHOUT_POTENTIAL = 3, 8
"""For the best WRaE of joint markets at α ≠ 1/2, where every profile may split the search."""
_MAX_PLACES = 16


@dataclass(frozen=True)
class Extremal:
    """`theorem` is the kernel's word for `supremum` and `attained`.

    `market_wrae` is what `solve` finds for `market`: the supremum if attained, else within ε of it.
    """

    supremum: Fraction
    attained: bool
    market: Market = field(repr=False)
    market_wrae: Fraction
    theorem: Theorem = field(repr=False)
    certificate: dict[str, Any] = field(repr=False)


def extremal(
    externality: Externality,
    buyers: int,
    sellers: int,
    alpha: object,
    wrae: Wrae,
    epsilon: object = "1/1000",
    *,
    watch: Watch | None = None,
) -> Extremal:
    """The supremum of the best or worst WRaE, over the markets of this shape that keep the model's
    ranges and have a pure equilibrium. `alpha` and `epsilon` are exact, such as "1/3"."""
    share, margin = rational(alpha), rational(epsilon)
    _check_question(externality, buyers, sellers, share, wrae, margin)
    buyers, sellers = int(buyers), int(sellers)
    found = search(externality, buyers, sellers, share, wrae == "best", watch or Watch())
    statement = {
        "kind": "extremal",
        "externality": externality,
        "buyers": buyers,
        "sellers": sellers,
        "alpha": exact_text(share),
        "wrae": wrae,
        "supremum": exact_text(found.supremum),
        "attained": found.attained,
    }
    certificate = {"format": FORMAT, "statement": statement, "proof": found.proof}
    theorem = check(certificate)
    least = found.supremum if found.attained else found.supremum - margin

    def confirmed(entries: Entries) -> Extremal | None:
        market = unknown_market(entries.__getitem__, buyers, 1 << sellers, externality, share)
        solution = solve(market, limit=0)
        value = solution.best_wrae if wrae == "best" else solution.worst_wrae
        if value is None or value < least or scope(market).violations:
            return None
        return Extremal(found.supremum, found.attained, market, value, theorem, certificate)

    for entries in _approach(found, margin):
        if answer := confirmed(entries):
            return next(filter(None, map(confirmed, _roundings(entries))), answer)
    raise LimitReached("a market that near the supremum needs numbers of thousands of digits")


def _approach(found: Found, margin: Fraction) -> Iterator[Entries]:
    """Markets ever nearer the end of the path."""
    steepest = max(abs(slope) for _, slope in found.path.values()) or 1
    for cut in (1, 2, 4, *(10**2**k for k in range(12))):
        step = min(margin, Fraction(1)) / steepest / cut
        yield {name: x + step * y for name, (x, y) in found.path.items()}


def _roundings(entries: Entries) -> Iterator[Entries]:
    """The same market in fewer digits, which a person can read if it serves as well."""
    longest = max(value.denominator for value in entries.values())
    for places in takewhile(lambda places: 10**places < longest, range(_MAX_PLACES)):
        yield {name: round(value, places) for name, value in entries.items()}


def _check_question(
    externality: str, buyers: int, sellers: int, alpha: Fraction, wrae: str, epsilon: Fraction
) -> None:
    for noun, word, words in (("externality", externality, Externality), ("WRaE", wrae, Wrae)):
        if word not in get_args(words):
            raise InputError(f"the {noun} is {' or '.join(get_args(words))}, not {excerpt(word)}")
    for noun, count in (("buyers", buyers), ("sellers", sellers)):
        if isinstance(count, bool) or not isinstance(count, Integral) or count < 1:
            raise InputError(f"the number of {noun} must be a whole number, at least 1")
    if not 0 <= alpha <= 1:
        raise InputError("α must be from 0 to 1")
    if epsilon <= 0:
        raise InputError("ε must be positive")
    splits = (externality, wrae) == ("joint", "best") and alpha != Fraction(1, 2)
    most_buyers, most_choices = LIMITS_WITHOUT_POTENTIAL if splits else LIMITS
    if buyers > most_buyers or int(buyers) * int(sellers) > most_choices:
        question = " for the best WRaE of joint markets at α ≠ 1/2" if splits else ""
        raise LimitReached(
            f"this shape is too large: the limits{question} are {most_buyers} buyers, and "
            f"{most_choices} for buyers times sellers"
        )
