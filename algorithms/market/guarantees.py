"""Which results of Hossain and Chen's data-market paper apply to a market, and with what room.

That an equilibrium exists rests on the form of the externality alone. The bounds on WRaE are
applied only where every one of the paper's ranges is kept as well.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from algorithms.market.model import Market
from algorithms.market.names import buyer_names, order_name, seller_names
from algorithms.market.tables import Tables
from gamecert.core.formula import Scalar, jitable
from gamecert.finite.polymatrix.game import Array, exact
from gamecert.finite.solution import Solution


@jitable
def independent_bound(buyers: Scalar, alpha: Scalar) -> Scalar:
    """Theorem 2: the most that any equilibrium loses under independent externality."""
    return buyers * (1 - alpha)


def symmetric_bound(buyers: int) -> Fraction:
    """Theorem 8: the most that the best equilibrium loses under symmetric externality."""
    return Fraction(buyers, 2)


@dataclass(frozen=True)
class Violation:
    """An assumption of the paper, and the first place where the market breaks it."""

    assumption: str
    place: str


@dataclass(frozen=True)
class Guarantee:
    """`obstacle` says why it does not apply. A bound that applies has the WRaE that it bounds."""

    claim: str
    source: str
    statement: str
    obstacle: str | None
    bound: Fraction | None = None
    value: Fraction | None = None

    @property
    def applies(self) -> bool:
        return self.obstacle is None

    @property
    def room(self) -> Fraction | None:
        return None if self.bound is None or self.value is None else self.bound - self.value


@dataclass(frozen=True)
class Scope:
    """Where a market stands in the paper. An externality of zero is independent and symmetric."""

    buyers: int
    alpha: Fraction
    independent: bool
    symmetric: bool
    violations: tuple[Violation, ...]

    @property
    def externality(self) -> str:
        return "independent" if self.independent else "symmetric" if self.symmetric else "joint"

    def guarantees(self, solution: Solution) -> tuple[Guarantee, ...]:
        ranges = "outside the paper's ranges" if self.violations else None
        joint = None if self.independent else "not independent"
        # With symmetric losses the transfers vanish at any α, and Lemma 4 covers α = 1/2.
        potential = self.symmetric or self.alpha == Fraction(1, 2)
        lopsided = None if potential else "not symmetric, and α ≠ 1/2"
        lemma = "" if self.symmetric else " with Lemma 4"

        def bounded(
            obstacle: str | None, bound: Fraction, value: Fraction | None
        ) -> tuple[str | None, Fraction | None, Fraction | None]:
            return (obstacle, None, None) if obstacle else (None, bound, value)

        worst = independent_bound(self.buyers, self.alpha), solution.worst_wrae
        best = symmetric_bound(self.buyers), solution.best_wrae
        return (
            Guarantee("market.thm2", "Theorem 2", "every buyer has a dominant order", joint),
            Guarantee(
                "market.thm2",
                "Theorem 2",
                "worst WRaE ≤ n(1 − α)",
                *bounded(joint or ranges, *worst),
            ),
            Guarantee(
                "market.thm6",
                f"Theorem 6{lemma}",
                "best responses reach a pure equilibrium",
                lopsided,
            ),
            Guarantee(
                "market.thm8",
                f"Theorem 8{lemma}",
                "best WRaE ≤ n/2",
                *bounded(lopsided or ranges, *best),
            ),
        )


def scope(market: Market) -> Scope:
    """Classify a market by its numbers, however its tables were written."""
    tables = Tables(market)
    independent = bool((tables.joint == tables.joint[:, :, :1]).all())
    violations = tuple(_violations(market, tables))
    return Scope(tables.buyers, tables.alpha, independent, _is_symmetric(tables), violations)


def _is_symmetric(tables: Tables) -> bool:
    """Whether each buyer causes another exactly the loss that it suffers from it."""
    losses: dict[tuple[int, int], Array] = {}
    for ends, stack in tables.stacks:
        losses.update(zip(map(tuple, ends.tolist()), stack, strict=True))
    for (source, target), table in losses.items():
        back = losses.get((target, source), np.zeros((1, 1), np.int64))
        if table.shape[1] == back.shape[1] == 1:
            # Two independent losses agree only as constants, and each is compared in its turn.
            back = back[:1]
        if not (table == back.T).all():
            return False
    return True


def _violations(market: Market, tables: Tables) -> list[Violation]:
    buyers, sellers, found = buyer_names(market), seller_names(market), []

    def check(assumption: str, verb: str, values: Array, broken: Array) -> None:
        if broken.any():
            buyer, order = np.argwhere(broken)[0].tolist()
            value = Fraction(exact(values[buyer, order]), tables.scale)
            shown = (
                f" {value}" if abs(value.numerator) * value.denominator < 10**40 else " too much"
            )
            place = f"{buyers[buyer]} {verb}{shown} with the order {order_name(sellers, order)}"
            found.append(Violation(assumption, place))

    if not 0 <= tables.alpha <= 1:
        found.append(Violation("α is between 0 and 1", f"α is {tables.alpha}"))
    gains = tables.gains
    least, created = np.zeros_like(gains), np.zeros_like(gains)
    for ends, stack in tables.stacks:
        np.minimum.at(least, ends[:, 0], stack.min(axis=2))
        # Each other buyer's order enters one table only, so the worst cases can coincide.
        np.add.at(created, ends[:, 0], stack.max(axis=2))
    check("buying nothing gains nothing", "gains", gains, gains[:, :1] != 0)
    check("gains are between −1 and 1", "gains", gains, abs(gains) > tables.scale)
    check("losses are not negative", "can cause a loss of", least, least < 0)
    check("each buyer creates a loss of at most 1", "can create", created, created > tables.scale)
    return found
