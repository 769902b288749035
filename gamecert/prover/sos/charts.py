"""Constraints as forms on an orthant.

The forms are made homogeneous with a variable that stands for 1. Linear constraints then become
the coordinates, which is the substitution of differences for a ≥ b ≥ c, Ravi's for the sides of a
triangle, and Bernstein's basis for an interval.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import gcd, log2
from typing import Any, NamedTuple

import flint
import numpy as np

from gamecert.prover.sos.elimination import radicands
from gamecert.prover.sos.proofs import Fact, Multiple, Term, once, summed
from gamecert.prover.sos.ring import (
    Poly,
    Powers,
    divide,
    in_powers,
    ring,
    support,
    terms,
    variables_of,
    weighted,
)
from gamecert.prover.sos.scaling import UNIT, weights_for

_MAX_FLAT = 40


@dataclass(frozen=True)
class System:
    """Forms that cannot be negative, and forms that are zero. The first form is the target."""

    weights: tuple[int, ...]
    signed: tuple[bool, ...]  # which variables cannot be negative
    forms: tuple[Poly, ...]
    equations: tuple[Poly, ...]
    radicals: int  # how many of the first variables are square roots

    @cached_property
    def key(self) -> str:
        return repr(self)

    @property
    def ring(self) -> Any:
        return ring(len(self.weights))


class Summand(NamedTuple):
    """A positive weight, times some of a system's forms, a monomial, and perhaps a square."""

    weight: Any
    forms: tuple[int, ...]
    monomial: Powers
    root: Poly | None = None

    def value(self, system: System) -> Poly:
        result = system.ring.term(self.weight, self.monomial)
        for position in self.forms:
            result *= system.forms[position]
        return result if self.root is None else result * self.root**2


@dataclass(frozen=True)
class Chart:
    """A system whose variables stand for `images`. Then its forms are the facts' polynomials."""

    system: System
    images: tuple[Poly, ...]
    signs: tuple[Fact | None, ...]  # that an image is not negative; none is needed for 1
    inequalities: tuple[Fact, ...]
    equations: tuple[Fact, ...]
    unit: Poly | None  # the linear form that stands for 1

    def image(self, form: Poly) -> Poly:
        return form.compose(*self.images, ctx=self.images[0].context())

    def term(self, summand: Summand) -> Term:
        factors = [(self.inequalities[position], 1) for position in summand.forms]
        roots = [] if summand.root is None else [self.image(summand.root)]
        weight = summand.weight
        for sign, image, power in zip(self.signs, self.images, summand.monomial, strict=True):
            if power and sign:
                factors.append((sign, power))
                weight *= (
                    image.leading_coefficient() / sign.polynomial.leading_coefficient()
                ) ** power
            elif power and image.is_constant():
                weight *= image.leading_coefficient() ** power
            elif power:
                roots.append(image ** (power // 2))
        for root in roots:
            if root.is_constant():
                weight *= root.coeffs()[0] ** 2 if root != 0 else 0
        return Term(weight, factors, [root for root in roots if not root.is_constant()])

    def terms_of(self, form: Poly, nested: bool = False) -> list[Term]:
        """Those of a form whose coefficients are positive.

        If `nested`, the coefficient of each power of a variable is a lemma of its own. As in
        Horner's rule, the kernel then has far less to multiply out.
        """
        variable = self.outermost(form) if nested and len(form) > _MAX_FLAT else None
        if variable is None:
            return [self.term(Summand(c, (), powers)) for powers, c in terms(form)]
        gen = self.system.ring.gen(variable)
        return [
            self._whole(part).times(*self.terms_of(gen**power))
            for power, part in enumerate(in_powers(form, variable))
            if not part.is_zero()
        ]

    def outermost(self, form: Poly) -> int | None:
        """A variable without which the images of the form's others have fewer variables."""
        own = variables_of(form)
        size = len(variables_of(*(self.images[v] for v in own)))
        for variable in sorted(own, key=lambda v: -len(self.images[v])):
            if (
                len(own) > 2
                and len(variables_of(*(self.images[v] for v in own if v != variable))) < size
            ):
                return variable
        return None

    def _whole(self, form: Poly) -> Term:
        parts = self.terms_of(form, nested=True)
        return parts[0] if len(parts) == 1 else once(summed(parts, self.image(form)))

    def multiples(self, summands: Sequence[Summand]) -> list[Multiple]:
        """Those that cancel a sum which is zero wherever the equations hold."""
        if not self.equations:
            return []
        total = sum(summand.value(self.system) for summand in summands)
        quotients, _ = divide(-total, self.system.equations)
        return list(zip(map(self.image, quotients), self.equations, strict=True))

    def keeping(self, positions: Sequence[int]) -> "Chart":
        """The chart with these inequalities only."""
        forms = tuple(self.system.forms[k] for k in positions)
        facts = tuple(self.inequalities[k] for k in positions)
        return replace(self, system=replace(self.system, forms=forms), inequalities=facts)

    def given(self, form: Poly, fact: Fact) -> "Chart":
        system = replace(self.system, forms=(*self.system.forms, form))
        return replace(self, system=system, inequalities=(*self.inequalities, fact))

    def balanced(self, threshold: int = 0) -> "Chart":
        """Variables rescaled to like sizes, unless none is off by more than 2^threshold.

        Those that are bounded become barycentric coordinates. The others take the scales at which
        the target's coefficients are most even.
        """
        system = self.system
        if self.unit is None or system.radicals or not system.forms:
            return self
        scales = {powers.index(1): 1 / c for powers, c in terms(self.unit) if c > 0}
        loose = [v for v in variables_of(system.forms[0]) if v not in scales]
        if loose:
            exponents, values = zip(*terms(system.forms[0]), strict=True)
            table = np.array(exponents)
            sizes = np.array(list(map(_bits, values)))
            sizes += table[:, list(scales)] @ list(map(_bits, scales.values()))
            spread = table[:, loose] - table[:, loose].mean(axis=0)
            shifts = np.linalg.lstsq(spread, sizes.mean() - sizes)[0].tolist()
            scales |= {v: flint.fmpq(2) ** round(k) for v, k in zip(loose, shifts, strict=True)}
        if all(abs(_bits(scale)) <= threshold for scale in scales.values()):
            return self
        old = [x * scales.get(v, 1) for v, x in enumerate(system.ring.gens())]
        new = {v: (self.images[v] / scale, self.signs[v]) for v, scale in scales.items()}
        moved = self.moved(old, new)
        return replace(moved, system=replace(moved.system, signed=system.signed))

    def moved(self, old: Sequence[Poly], new: dict[int, tuple[Poly, Fact | None]]) -> "Chart":
        """Other coordinates: the old variables in the new, and the new ones' images and signs."""
        system = self.system
        return replace(
            self,
            system=System(
                system.weights,
                tuple(signed or v in new for v, signed in enumerate(system.signed)),
                tuple(form.compose(*old) for form in system.forms),
                tuple(form.compose(*old) for form in system.equations),
                system.radicals,
            ),
            images=tuple(new[v][0] if v in new else p for v, p in enumerate(self.images)),
            signs=tuple(new[v][1] if v in new else sign for v, sign in enumerate(self.signs)),
            unit=self.unit and self.unit.compose(*old),
        )

    def fitted(self, signs_only: bool = False) -> "Chart":
        """Take for coordinates the linear forms that imply the signs of those they replace."""
        chart = self
        while move := next(chart._moves(signs_only), None):
            position, variable = move
            form, old = chart.system.forms[position], list(chart.system.ring.gens())
            slope = form.derivative(variable)
            old[variable] = (old[variable] - (form - slope * old[variable])) / slope
            rest = [k for k in range(len(chart.inequalities)) if k != position]
            sign = chart.inequalities[position]
            chart = chart.keeping(rest).moved(old, {variable: (sign.polynomial, sign)})
        return chart.keeping([k for k, p in enumerate(chart.system.forms) if not chart._plain(p)])

    def _moves(self, signs_only: bool) -> Iterator[tuple[int, int]]:
        signed = self.system.signed
        linear = [(k, p) for k, p in enumerate(self.system.forms) if is_linear(p)]
        for position, form in sorted(linear, key=lambda entry: len(entry[1])):
            slopes = {m.index(1): c for m, c in terms(form)}
            free = [v for v in slopes if not signed[v]]
            rising = [v for v, slope in slopes.items() if slope > 0]
            if len(form) == 1 and free:
                yield position, free[0]
            elif signs_only or min(slopes) < self.system.radicals:
                continue
            elif free or (len(rising) == 1 and len(form) > 1):
                yield position, (free or rising)[0]

    def _plain(self, form: Poly) -> bool:
        return all(c > 0 for c in form.coeffs()) and even_where_free(form, self.system.signed)


def _bits(value: Any) -> float:
    return log2(abs(int(value.p))) - log2(int(value.q))


def is_linear(form: Poly) -> bool:
    return form.total_degree() == 1 and any(form.monomial(len(form) - 1))


def even_where_free(form: Poly, signed: Sequence[bool]) -> bool:
    free = [v for v, known in enumerate(signed) if not known]
    return not free or all(m[v] % 2 == 0 for m in form.monoms() for v in free)


def complexity(fact: Fact, radicals: Collection[int]) -> tuple[int, ...]:
    """Orders facts so that the negated goal is likely to come last."""
    p = fact.polynomial
    varying = len(p) > 1
    return varying * sum(v in radicals for v in variables_of(p)), varying * p.total_degree(), len(p)


def chart_of(facts: Sequence[Fact], radicals: Collection[int]) -> Chart:
    """The facts in their own variables: the radicals, then 1 if it is needed, then the others."""
    outer = facts[0].polynomial.context()
    roots = radicands(facts, radicals)
    weights = weights_for(outer.nvars(), roots)
    used = variables_of(*(fact.polynomial for fact in facts))
    order = [v for v in used if v in roots] + [v for v in used if v not in roots]
    levels = [[weighted(m, weights) for m in support(fact.polynomial)] for fact in facts]
    gaps = [max(own) - level for own in levels for level in own]
    unit = [gcd(UNIT, *gaps)] if any(gaps) else []
    at = sum(v in roots for v in order)

    def spliced(entries: Sequence[Any], extra: Any) -> tuple[Any, ...]:
        return (*entries[:at], *[extra] * len(unit), *entries[at:])

    def form(fact: Fact, own: list[int]) -> Poly:
        top, entries = max(own), zip(terms(fact.polynomial), own, strict=True)
        return ring(len(order) + len(unit)).from_dict(
            {
                spliced([m[v] for v in order], (top - level) // max(unit, default=1)): c
                for (m, c), level in entries
            }
        )

    pairs = [(fact, form(fact, own)) for fact, own in zip(facts, levels, strict=True)]
    pairs.sort(key=lambda pair: complexity(pair[0], roots), reverse=True)
    equations = [pair for pair in pairs if pair[0].relation == "="]
    equations.sort(key=lambda pair: support(pair[1])[0], reverse=True)
    inequalities = [pair for pair in pairs if pair[0].relation != "="]
    system = System(
        spliced([weights[v] for v in order], max(unit, default=0)),
        spliced([False] * len(order), True),
        tuple(p for _, p in inequalities),
        tuple(p for _, p in equations),
        at,
    )
    images = spliced([outer.gen(v) for v in order], outer.constant(1))
    return Chart(
        system,
        images,
        (None,) * len(images),
        tuple(fact for fact, _ in inequalities),
        tuple(fact for fact, _ in equations),
        system.ring.gen(at) if unit else None,
    )
