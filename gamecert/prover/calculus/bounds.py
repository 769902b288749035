"""Interval arithmetic with proofs: limits on each symbol, and from them on a polynomial."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from gamecert.kernel.polynomial import ONE, Polynomial, constant, symbol
from gamecert.prover.algebra import Constraint, symbols_of
from gamecert.prover.calculus.bernstein import lower_bound
from gamecert.prover.calculus.enclosures import (
    MAX_EXPONENT,
    Enclosures,
    Limit,
    root_bound,
    rounded,
)
from gamecert.prover.calculus.known import Block, Known, times
from gamecert.prover.rows import Derivation, Row

Stated = dict[tuple[int, int], Limit]
"""For a symbol and a side, the best limit that the hypotheses give."""

_ROUNDS = 4


class Bounds:
    """A side is 1 for a lower limit and −1 for an upper one."""

    def __init__(
        self,
        block: Block,
        stated: Mapping[tuple[int, int], Limit],
        enclosures: Enclosures,
        digits: int,
        prove: Callable[[Polynomial, bool], Known | None],
    ) -> None:
        """`prove` finds the signs that the arguments of ln, sqrt and 1/· must have."""
        self._block, self._terms, self._enclosures = block, block.terms, enclosures
        self._digits, self._prove = digits, prove
        self.stated: Stated = dict(stated)
        self._limits: dict[tuple[int, int], Limit | None] = {}

    def propagate(self, given: Iterable[Known]) -> None:
        """Each hypothesis limits a symbol that it is linear in, by the limits of the others."""
        lines = [
            (known, s, slope)
            for known in given
            for s in symbols_of([known.polynomial])
            if known.relation != "=" and self._terms.varies(s)
            if (line := self._terms.linear(known.polynomial, s)) and (slope := line[1].value())
        ]
        lines.sort(key=lambda line: len(line[0].polynomial.terms))
        for _ in range(_ROUNDS):
            if not [line for line in lines if self._tighten(*line)]:
                break

    def _tighten(self, known: Known, s: int, slope: Fraction) -> bool:
        rest = self.limit(known.polynomial - constant(slope) * symbol(s), -1)
        if rest is None:
            return False
        side, value = 1 if slope > 0 else -1, -rest.value / slope
        old, strict = self.stated.get((s, side)), known.strict or rest.known.strict
        if old and (side * value, strict) <= (side * old.value, old.known.strict):
            return False
        parts = [times(k, by=1 / abs(slope)) for k in (known, rest.known) if k.polynomial.terms]
        self.stated[s, side] = Limit(value, self._block.sum(*parts))
        self._limits.clear()
        return True

    def positive(self, polynomial: Polynomial, strict: bool) -> Known | None:
        low = self.limit(polynomial, 1)
        if low is None or low.value < 0 or (strict and not low.value and not low.known.strict):
            return None
        return self._loosened(low, 1, Fraction(0)).known

    def limit(self, polynomial: Polynomial, side: int) -> Limit | None:
        if (value := polynomial.value()) is not None:
            return Limit(value, self._block.follows("<=", Polynomial()))
        box = {s: (self.of(s, 1), self.of(s, -1)) for s in symbols_of([polynomial])}
        found = lower_bound(self._block, polynomial if side > 0 else -polynomial, box)
        return found and Limit(side * found.value, found.known)

    def of(self, number: int, side: int) -> Limit | None:
        key = number, side
        if key not in self._limits:
            self._limits[key] = stated = self.stated.get(key)
            if (kind := self._terms.kind(number)) != "variable":
                method = {"exp": self._exp, "ln": self._ln, "sqrt": self._sqrt}
                found = method.get(kind, self._inverse)(number, side)
                if found and (not stated or side * found.value > side * stated.value):
                    self._limits[key] = found
        return self._limits[key]

    def _loosened(self, limit: Limit, side: int, value: Fraction) -> Limit:
        if value == limit.value:
            return limit
        slack = self._block.follows("<", constant(side * (limit.value - value)))
        return Limit(value, self._block.sum(limit.known, slack))

    def _argument(self, number: int, side: int) -> Limit | None:
        argument = self._terms.argument(number)
        found = self.limit(argument, side)
        if found is None or argument.value() is not None:
            return found
        return self._loosened(found, side, rounded(found.value, side, self._digits + 2))

    def _signed(self, polynomial: Polynomial, strict: bool) -> Known | None:
        return self.positive(polynomial, strict) or self._prove(polynomial, strict)

    def _through(self, kind: str, number: int, side: int, at: Limit, *positive: Known) -> Limit:
        """exp and ln are increasing, so a limit on the argument gives one on the value."""
        block, argument = self._block, self._terms.argument(number)
        end = self._enclosures.limit(kind, at.value, side, self._digits)
        if argument.value() == at.value:
            return end
        a, b = (constant(at.value), argument)[::side]
        rise = block.increasing(kind, a, b, at.known, positive)
        return Limit(end.value, block.sum(rise, end.known) if end.known.polynomial.terms else rise)

    def _exp(self, number: int, side: int) -> Limit | None:
        at = self._argument(number, side)
        if at is None or side * at.value < -MAX_EXPONENT:
            positive = self._block.exp_positive(self._terms.argument(number))
            return Limit(Fraction(0), positive) if side > 0 else None
        if side * at.value > MAX_EXPONENT:
            at = self._loosened(at, side, Fraction(side * MAX_EXPONENT))
        return self._through("exp", number, side, at)

    def _ln(self, number: int, side: int) -> Limit | None:
        at = self._argument(number, side)
        if at is None or at.value <= 0:
            return None
        positive = self._signed(self._terms.argument(number), True)
        return None if positive is None else self._through("ln", number, side, at, positive)

    def _sqrt(self, number: int, side: int) -> Limit | None:
        block, at = self._block, self._argument(number, side)
        radicand = self._signed(self._terms.argument(number), False)
        if radicand is None:
            return None
        sign, square = block.root(number, radicand)
        if side > 0 and (at is None or at.value <= 0):
            if not radicand.strict:
                return Limit(Fraction(0), sign)
            at = Limit(Fraction(0), radicand)
        if at is None or at.value < 0:
            return None
        value = root_bound(at.value, side, self._digits)
        gap = self._loosened(at, side, value * value).known

        def refute(beyond: Row) -> Derivation:
            # The root is beyond its limit v by d. Then its square is beyond v² by d·(root + v).
            products = [times(beyond, sign)] if side > 0 else [times(beyond, beyond)]
            products += [times(beyond, by=value if side > 0 else 2 * value)] if value else []
            products += [times(gap)] if gap.polynomial.terms else []
            return block.writer.combine(products, [(constant(side), square)])

        goal = Constraint(gap.relation, constant(side) * (symbol(number) - constant(value)))
        return Limit(value, block.refuted(goal, refute))

    def _inverse(self, number: int, side: int) -> Limit | None:
        block, argument = self._block, self._terms.argument(number)
        size = self.positive(-argument, True) or self._signed(argument, True)
        if (size := size or self._prove(-argument, True)) is None:
            return None
        way = 1 if size.polynomial == argument else -1
        law, at = block.reciprocal(number, size), self._argument(number, -side)
        if at is not None and way * at.value > 0:
            gap = constant(side) * (symbol(number) - constant(1 / at.value))
            parts, equal = [times(at.known, by=way / at.value)], [(constant(way * side), law)]
            known = block.derive(at.known.relation, gap, parts, equal, [size])
            exact = Limit(1 / at.value, known)
            return self._loosened(exact, side, rounded(exact.value, side, self._digits + 2))
        if side != way:
            return None
        signed = block.derive("<", constant(way) * symbol(number), [times()], [(ONE, law)], [size])
        return Limit(Fraction(0), signed)
