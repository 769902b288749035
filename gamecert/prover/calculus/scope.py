"""What is supposed at one place in a proof, and what has been worked out from it."""

from collections import ChainMap
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from gamecert.kernel.polynomial import Polynomial, symbol
from gamecert.prover.calculus import samples
from gamecert.prover.calculus.bounds import Bounds
from gamecert.prover.calculus.enclosures import FINE_DIGITS, MAX_DIGITS, Enclosures
from gamecert.prover.calculus.known import Block, Known, times
from gamecert.prover.calculus.terms import Terms


class Rule(NamedTuple):
    """The equation scale·s^order − value = 0, by which a symbol s is rewritten."""

    equation: Known
    value: Polynomial
    order: int = 1
    scale: Known | None = None  # positive; only where the order is 1


class Scope(Block):
    def __init__(
        self,
        terms: Terms,
        depth: int,
        given: Sequence[Known],
        outer: "Scope | None",
        search: "Callable[[Scope, Polynomial, bool], Known | None]",
    ) -> None:
        super().__init__(terms, depth)
        self.given, self._outer, self._search = list(given), outer, search
        self.enclosures: Enclosures = outer.enclosures if outer else Enclosures(self)
        self.proved: ChainMap[Polynomial, Known] = outer.proved.new_child() if outer else ChainMap()
        alike = outer and outer.terms is terms
        self.rules: ChainMap[int, Rule] = outer.rules.new_child() if outer and alike else ChainMap()
        self.irreducible: set[int] = set()
        self.failed: dict[tuple[Polynomial, bool], tuple[int, int]] = {}
        self._bounds: dict[int, Bounds] = {}
        self._projections: dict[tuple[int, ...], Scope] = {}
        self._sampled: dict[tuple[int, ...], list[samples.Point]] = {}
        self.derivatives: int = outer.derivatives if outer else 0  # how many enclose this scope
        for known in given:
            self.remember(known)

    def prove(self, polynomial: Polynomial, strict: bool = True) -> Known | None:
        """A condition on the side, such as the sign of a divisor. It gets a short search."""
        return self._search(self, polynomial, strict)

    def nonzero(self, polynomial: Polynomial, strict: bool = True) -> Known | None:
        """That the polynomial is positive, or else that its negative is."""
        known = self.plain_sign(polynomial, strict)
        return known or self.prove(polynomial, strict) or self.prove(-polynomial, strict)

    def plain_sign(self, polynomial: Polynomial, strict: bool) -> Known | None:
        for side in (polynomial, -polynomial):
            if known := self.recall(side, strict) or self.bounds().positive(side, strict):
                return known
        return None

    def remember(self, known: Known) -> None:
        if known.relation != "=" and known.polynomial.value() is None:
            key = known.polynomial.scaled()
            if key not in self.proved or known.strict > self.proved[key].strict:
                self.proved[key] = known

    def recall(self, polynomial: Polynomial, strict: bool) -> Known | None:
        if (value := polynomial.value()) is not None:
            holds = value > 0 or (value == 0 and not strict)
            return self.follows("<" if value else "<=", polynomial) if holds else None
        known = self.proved.get(polynomial.scaled())
        if known is None or strict > known.strict:
            return None
        return self.follows(known.relation, polynomial, [known])

    def inner(self, *supposed: tuple[str, Polynomial]) -> "Scope":
        """A nested block. The suppositions come last among what it is given."""
        block = Block(self.terms, self.depth + 1)
        given = [*self.given, *(block.suppose(*constraint) for constraint in supposed)]
        return Scope(self.terms, self.depth + 1, given, self, self._search)

    def along(self, low: Polynomial, high: Polynomial, relation: str) -> "Scope":
        """A nested block with a new variable, which lies between the ends."""
        new = self.terms.language.variable(self.terms.bound[-2 - self.derivatives])
        scope = self.inner((relation, new - low), (relation, high - new))
        scope.derivatives += 1
        return scope

    @property
    def variable(self) -> str:
        """The name that the innermost `along` brought in."""
        return self.terms.bound[-1 - self.derivatives]

    def view(self, given: Sequence[Known], terms: Terms | None = None) -> "Scope":
        """The same block, with the hypotheses in another form."""
        return Scope(terms or self.terms, self.depth, given, self, self._search)

    def split(
        self,
        relation: str,
        question: Polynomial,
        if_true: "Callable[[Scope], Known | None]",
        if_false: "Callable[[Scope], Known | None]",
    ) -> Known | None:
        first = self.inner((relation, question))
        supposed = first.given[-1]
        if (a := if_true(first)) and (b := if_false(self.inner(supposed.constraint.negated()))):
            return self.either(supposed, a, b)
        return None

    def bounds(self, digits: int = 4) -> Bounds:
        if digits not in self._bounds:
            outer = self._outer.bounds(digits).stated if self._outer else {}
            found = self._bounds[digits] = Bounds(self, outer, self.enclosures, digits, self.prove)
            found.propagate(self.given)
        return self._bounds[digits]

    def on_box(self, polynomial: Polynomial, strict: bool) -> Known | None:
        """By interval arithmetic, with more digits if a near miss may be due to rounding."""
        if known := self.bounds().positive(polynomial, strict):
            return known
        rounding = any(self.terms.kind(s) != "variable" for s in self.terms.symbols(polynomial))
        if rounding and (low := self.bounds().limit(polynomial, 1)):
            size = max(map(abs, polynomial.terms.values()))
            if not self.terms.variables(polynomial):
                truly = samples.value(self.terms, polynomial, {}) > 0
                finer = (self.bounds(digits) for digits in (MAX_DIGITS, FINE_DIGITS) if truly)
                return next(filter(None, (b.positive(polynomial, strict) for b in finer)), None)
            if 0 < -low.value < size / 500:
                return self.bounds(MAX_DIGITS).positive(polynomial, strict)
        return None

    def projected(self, variables: Sequence[int]) -> "Scope":
        """Without the other variables, as far as Fourier–Motzkin elimination can remove them."""
        key = tuple(variables)
        if key not in self._projections:
            given = self._tightest(self._connected(self.given, variables))
            for x in reversed(self.terms.variables(*(known.polynomial for known in given))):
                if x not in variables:
                    given = self._without(given, x)
            given = self._connected(given, variables)
            found = self if given == self.given else self.view(given)
            self._projections[key] = found._projections[key] = found
        return self._projections[key]

    def _connected(self, given: Sequence[Known], variables: Sequence[int]) -> list[Known]:
        mentions = [set(self.terms.variables(known.polynomial)) for known in given]
        reached, count = set(variables), 0
        while count < len(reached):
            count = len(reached)
            reached.update(*(own for own in mentions if own & reached))
        return [known for known, own in zip(given, mentions, strict=True) if own & reached]

    def _without(self, given: list[Known], x: int) -> list[Known]:
        kept: list[Known] = []
        sides: dict[bool, list[tuple[Known, Known]]] = {True: [], False: []}
        for known in given:
            if x not in self.terms.variables(known.polynomial):
                kept.append(known)
            elif known.relation == "=" or not (line := self.terms.linear(known.polynomial, x)):
                return given
            elif size := self.plain_sign(line[1], True):
                sides[size.polynomial == line[1]].append((known, size))
            else:
                return given
        if len(sides[True]) * len(sides[False]) > 12:
            return given
        for low, a in sides[True]:
            kept += [self.sum(times(low, b), times(high, a)) for high, b in sides[False]]
        return self._tightest(kept)

    def _tightest(self, given: Sequence[Known]) -> list[Known]:
        """Of the inequalities that differ by a constant, the strongest."""
        best: dict[object, tuple[tuple[arb, bool], Known]] = {}
        for known in given:
            terms = known.polynomial.terms.items()
            moving = Polynomial((m, c) for m, c in terms if any(map(self.terms.varies, m)))
            if not moving.terms:
                continue
            scale = samples.ball(abs(moving.terms[max(moving.terms)]))
            slack = samples.value(self.terms, known.polynomial - moving, {}) / scale
            key = known if known.relation == "=" else moving.scaled()
            (least, strict), _ = best.setdefault(key, ((slack, known.strict), known))
            if slack < least or (known.strict > strict and not slack > least):
                best[key] = (slack, known.strict), known
        return [known for _, known in best.values()]

    def points(self, *polynomials: Polynomial) -> list[samples.Point]:
        """Samples at which the variables of these polynomials meet the hypotheses."""
        variables = self.terms.variables(*polynomials)
        return self.projected(variables)._samples(tuple(variables))

    def _samples(self, wanted: tuple[int, ...]) -> list[samples.Point]:
        polynomials = [*map(symbol, wanted), *(known.polynomial for known in self.given)]
        variables = tuple(self.terms.variables(*polynomials))
        if variables not in self._sampled:
            ranges = {x: (self._end(x, 1), self._end(x, -1)) for x in variables}
            constraints = [known.constraint for known in self.given]
            self._sampled[variables] = samples.sample(self.terms, constraints, ranges)
        return self._sampled[variables]

    def _end(self, x: int, side: int) -> Fraction | None:
        limit = self.bounds().of(x, side)
        return limit and limit.value

    def signs(self, polynomial: Polynomial) -> set[int]:
        return samples.signs(self.terms, polynomial, self.points(polynomial))

    def ends(self, x: int) -> list[tuple[int, Polynomial]]:
        """Each term that a hypothesis puts below x (side 1) or above it (side −1)."""
        found = []
        for known in self.given:
            if known.relation != "=" and (line := self.terms.linear(known.polynomial, x)):
                offset, slope = line
                if len(signs := self.signs(slope) - {0}) == 1 and (side := signs.pop()):
                    found.append((side, self.terms.quotient(-offset, slope)))
        return found
