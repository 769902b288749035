"""Quotients, roots and logarithms that the code computed.

Python raises an error where one is undefined, even if it is never used. So a statement must say
that each is defined, unless the statement's own definedness implies that.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, takewhile
from typing import Any

from gamecert.follow.binding import substitute
from gamecert.follow.expression import (
    Node,
    as_term,
    form,
    has_binder,
    is_total,
    needed,
    node,
    same,
    subterms,
)
from gamecert.follow.merging import Merger
from gamecert.kernel.syntax import Expr

_serials = count()


def now() -> int:
    """Later obligations have greater serials."""
    return next(_serials)


@dataclass(eq=False)
class Obligation:
    term: Node
    carriers: list[Node]  # It is met wherever one of these is defined.
    guards: list[Node] = field(default_factory=list)  # connectives that say where it is needed
    outer: Node | None = None  # in a turn of a symbolic loop: what is asked of all turns
    pinned: bool = False  # Other results depend on it, so no connective excuses it.
    shared: bool = False  # A function that was given it has dropped it.
    generator: object = None  # the run of the generator that computed it; outside, it is pinned
    kept: float = math.inf  # the birth of the oldest object that keeps what depends on it
    taken: bool = False  # One statement asks for it, so the others need not.
    serial: int = field(default_factory=now)

    def is_among(self, serials: set[int]) -> bool:
        return any(carrier.serial in serials for carrier in (*self.carriers, *self.guards))


class Obligations(list[Obligation]):
    def add(self, term: Node, like: Obligation | None = None, **fields: Any) -> None:
        inherited = ("pinned", "shared", "generator", "kept") if like else ()
        self.append(Obligation(term, [term], **fields | {f: getattr(like, f) for f in inherited}))

    def since(self, serial: int) -> "Obligations":
        return Obligations(takewhile(lambda one: one.serial > serial, reversed(self)))

    def within(self, exprs: Iterable[Expr]) -> list[Obligation]:
        """Those that are met wherever all of these expressions are defined."""
        if not self:
            return []
        serials = needed(exprs, _oldest(self))
        return [obligation for obligation in self if obligation.is_among(serials)]

    def connected(self, whole: Expr, operands: Sequence[Expr], generator: object) -> None:
        """A connective of the statement guards its operands, as in `implies(x > 0, 1/x > 0)`."""
        if not is_total(whole):
            for obligation in self.within(operands):
                if not obligation.pinned and obligation.generator in (None, generator):
                    obligation.guards.append(whole)

    def tested(self, test: Node) -> None:
        """What the code branches on is code, and in code `&` and `|` guard nothing."""
        if not test.total:
            for obligation in self:
                obligation.guards = [guard for guard in obligation.guards if guard is not test]

    def stated(self, exprs: Iterable[Expr], since: float, births: int) -> None:
        """A statement, a false variant or a hint has these parts, and takes over their quotients.

        One that other results depend on stays, unless it was computed `since` for this alone.
        """
        for one in self.within(exprs):
            private = one.serial > since and one.kept >= births
            one.taken |= private or not (one.pinned or one.shared or one.generator)

    def keep(self, since: int, birth: float) -> None:
        """An object keeps the results of a call, where a later statement may read them."""
        for one in self.since(since):
            one.kept = min(one.kept, birth) if one.pinned else one.kept

    def returned(self, result: Expr | None, given: Sequence[Expr], since: int, births: int) -> None:
        """A function has returned this number and changed nothing, or else has done more.

        It fails wherever a quotient that it computed or was given is undefined, though its
        result may not show that.
        """
        roots, own = [result] if result else [], self.since(since)
        carried = set(own.within(roots))
        for one in own:
            one.pinned, one.generator = one not in carried or one.kept < births, None
        partial = [expr for expr in given if not is_total(expr)]
        shown = needed(roots, min((expr.serial for expr in partial), default=0)) if partial else ()
        if dropped := [expr for expr in partial if expr.serial not in shown]:
            rest = Obligations(one for one in self if not one.shared)
            for obligation in set(rest.within(dropped)).difference(rest.within(roots)):
                obligation.shared, obligation.taken = True, False

    def inherit(self, owed: list[Obligation], merger: Merger, side: int) -> None:
        """Take over those of one side of a merge. They bind on that side alone."""
        if not owed:
            return
        oldest = _oldest(owed)
        joints = [(whole, needed([sides[side]], oldest)) for whole, sides in merger.joints]
        for old in owed:
            arms = (as_term(old.term), "0")
            term = node("if", merger.test, *(arms[::-1] if side else arms))
            carriers = [whole for whole, serials in joints if old.is_among(serials)]
            self.append(replace(old, term=term, carriers=[term, *carriers], guards=[], outer=None))


def _oldest(obligations: Iterable[Obligation]) -> int:
    return min(expr.serial for o in obligations for expr in (*o.carriers, *o.guards))


def is_implied(expr: Expr, roots: Sequence[Expr]) -> bool:
    """Whether it is defined wherever the roots are, as a list's quotients are where its sum is."""
    match expr:
        case _ if is_total(expr):
            return True
        case ("=", part, other) if part is other:
            return is_implied(part, roots)
        case ("if", part, "1", "0"):
            return is_implied(part, roots)
    serials = needed(roots)
    found = [one for one in subterms(roots) if one.serial in serials]
    if expr[0] != "all":
        alike = (one for one in found if one[0] == expr[0] and one.size == expr.size)
        return any(one is expr or form(one) == form(expr) for one in alike)
    _, index, *ends, body = expr
    folds = (one for one in found if has_binder(one) and len(one) == len(expr))
    return any(
        all(map(same, ends, fold[2:4])) and is_implied(substitute(body, {index: fold[1]}), fold[4:])
        for fold in folds
    )
