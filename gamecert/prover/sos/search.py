"""The order in which the methods are tried on a set of facts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import chain, product
from math import floor, gcd, isqrt, log10
from typing import Any

import flint

from gamecert.prover.sos import elimination, scaling
from gamecert.prover.sos.charts import Chart, chart_of, is_linear
from gamecert.prover.sos.holder import by_holder
from gamecert.prover.sos.orthant import Orthant
from gamecert.prover.sos.powers import by_powers
from gamecert.prover.sos.programs import Programs
from gamecert.prover.sos.proofs import Fact, Proof, Term, consequence, either, lemma, once, summed
from gamecert.prover.sos.ring import Poly, in_powers, support, variables_of
from gamecert.prover.sos.signs import Signs

_MAX_DEPTH, _FEW_VARIABLES = 40, 4
_UNEVEN = 4
"""Rescaling moves zeros off the grid, so only a variable that is off by 2^4 is rescaled."""
_MAX_DEGREE = 48
"""The highest degree to which an inequality is raised, to be rid of a root."""


class Search:
    """`auxiliary` variables name quotients and branches, and `radicals` name square roots."""

    def __init__(self, programs: Programs, radicals: Collection[int], auxiliary: Collection[int]):
        self._programs, self._radicals, self._auxiliary = programs, radicals, auxiliary
        self._tried: set[object] = set()  # problems that failed, or that are under way
        self._depth = 0

    def refute(self, facts: Sequence[Fact], effort: int) -> Proof | None:
        """A greater effort, from 0 to 2, allows larger programs and more cases."""
        self._programs.budget.spend(1 + sum(len(fact.polynomial) for fact in facts) // 50)
        facts = elimination.tidy(facts)
        key = effort, frozenset((fact.relation, str(fact.polynomial)) for fact in facts)
        if key in self._tried or self._depth > _MAX_DEPTH:
            return None
        self._tried.add(key)
        self._depth += 1
        proof = self._refute(facts, effort)
        self._depth -= 1
        if proof:
            self._tried.remove(key)
        return proof

    def _refute(self, facts: list[Fact], effort: int) -> Proof | None:
        signs = Signs(facts)
        if proof := signs.contradiction():
            return proof
        if not facts:
            return None
        if (simpler := self._simpler(facts, signs)) is not None:
            return self.refute(simpler, effort)
        if question := elimination.open_sign(facts, signs, self._auxiliary):
            return either(question, lambda side: self.refute([*facts, side], effort))
        for needed in chain(self._one_sided(facts), self._needed(facts, effort)):
            for method in self._methods(needed, facts, effort):
                if proof := method():
                    return proof
        return None

    def _simpler(self, facts: list[Fact], signs: Signs) -> list[Fact] | None:
        """The facts after one step that loses nothing."""
        if simpler := signs.squeezed():
            return simpler
        if implied := signs.implied():
            return [*facts, *implied]
        if simpler := elimination.solved(facts, self._auxiliary):
            return simpler
        simpler = elimination.without_unused(facts, {*self._radicals, *self._auxiliary})
        if simpler != facts:
            return simpler
        roots = elimination.radicands(facts, self._radicals)
        definitions = [roots[root][0] for root in sorted(roots)]
        for scale in scaling.scales(facts, roots):
            if not scale.low.factors and (simpler := scaling.homogenised(facts, scale)):
                return simpler
        simpler = [elimination.reduced(fact, definitions) for fact in facts]
        simpler = [part for fact in simpler for part in signs.without_factors(fact)]
        if simpler != facts:
            return simpler
        variables = set(variables_of(*(fact.polynomial for fact in facts)))
        sparing = [f for f, radicand in roots.values() if not _renames(f, radicand, facts)]
        if simpler := elimination.solved(facts, variables, True, sparing):
            return simpler
        for variable, own in elimination.linear_variables(facts):
            if isinstance(fewer := elimination.projected(facts, signs, variable, own), list):
                return fewer
        return None

    def _one_sided(self, facts: list[Fact]) -> Iterator[list[Fact]]:
        """One side of an equation and the linear facts, where those alone seem to conflict."""
        linear = [f for f in facts if f.relation != "=" and f.polynomial.total_degree() == 1]
        equations = [fact for fact in facts if fact.relation == "=" and self._rational(fact)]
        for equation, sign in product(equations, (1, -1)):
            p = equation.polynomial
            side = consequence("<=", sign * p, [], [(sign * p**0, equation)])
            fewer = [*filter(self._rational, linear), side]
            if self._programs.samples(chart_of(fewer, ()).fitted().system).core is not None:
                yield fewer

    def _needed(self, facts: list[Fact], effort: int) -> list[list[Fact]]:
        """Sets of facts that seem to conflict, the smallest first. None if all can be met."""
        plain = chart_of(facts, self._radicals).fitted(signs_only=True)
        plain, full = plain.balanced(_UNEVEN), plain.fitted().balanced(_UNEVEN)
        options: list[list[Fact]] = []
        for chart in (full, plain)[: 1 + (full.system != plain.system)]:
            if (core := self._programs.samples(chart.system).core) is None:
                break
            kept = {*chart.signs, *chart.keeping(core).inequalities, *chart.equations}
            # Facts such as a + b > 0 add nothing to the signs of a and b, save strictness.
            kept.update(f for f in facts if f not in plain.inequalities and self._rational(f))
            options.insert(
                0, elimination.without_unused([f for f in facts if f in kept], self._radicals)
            )
        if options and effort:
            options.append(facts)
        return [option for k, option in enumerate(options) if option and option not in options[:k]]

    def _rational(self, fact: Fact) -> bool:
        return not any(v in self._radicals for v in variables_of(fact.polynomial))

    def _methods(
        self, facts: list[Fact], known: list[Fact], effort: int
    ) -> Iterator[Callable[[], Proof | None]]:
        """Ways to refute `facts`. The rest of what is `known` may settle a degenerate case."""
        chart = chart_of(facts, self._radicals).fitted().balanced(_UNEVEN)
        if self._programs.samples(chart.system).core is None:
            return
        refute = partial(self.refute, effort=effort)
        # Samples miss a boundary, so a later step may yet need a bound that seemed idle.
        facts = [*facts, *(f for f in known if elimination.is_bound(f) and f not in facts)]
        target, signs = chart.inequalities[0], Signs([*facts, *known])
        roots = elimination.radicands(facts, self._radicals)
        if len(chart.inequalities) > 1 and any(p.is_constant() for _, p in roots.values()):
            yield partial(self._enclosed, facts, roots, effort)
        present = [v for v in variables_of(target.polynomial) if v in roots]
        parts = len({tuple(m[v] for v in present) for m in support(target.polynomial)})
        squaring = None
        if present and (sign := signs.of_variable.get(present[0])):
            coefficient = in_powers(target.polynomial, present[0])[1]
            coefficient /= sign.polynomial.leading_coefficient()
            squaring = partial(
                by_powers, facts, target, (coefficient, once(sign)), 2, roots, refute
            )
        if squaring and parts <= 2:
            yield squaring
        if any(map(is_linear, chart.system.forms)):  # A box is too many faces for one chart.
            yield partial(elimination.at_ends, facts, refute)
        orthant = Orthant(self._programs, effort, self._on_face)
        yield partial(orthant.refute, chart, [*facts, *known])
        if orthant.lacks_strictness and (margin := self._margin(chart)):
            rest = [fact for fact in facts if fact is not target]
            yield partial(refute, [*rest, summed([once(target), Term(margin)])])
        if parts > 2:
            yield partial(by_holder, chart, facts, self._programs, refute, orthant.concluded)
        if squaring and 2 < parts <= 2 + effort:
            yield squaring
        for scale in scaling.scales(facts, roots):
            yield partial(self._by_scale, facts, chart, scale, effort)
        variables = set(variables_of(*(fact.polynomial for fact in facts))) - roots.keys()
        for variable, (equation, radicand) in elimination.radicands(facts, variables).items():
            if not roots and len(chart.equations) == 1 and len(variables) <= _FEW_VARIABLES:
                yield partial(self._as_root, facts, variable, equation, radicand, effort)
        definitions = [equation for equation, _ in roots.values()]
        if simpler := elimination.solved(facts, variables, sparing=definitions):
            yield partial(refute, simpler)
            return
        for variable, own in elimination.linear_variables(facts):
            step = elimination.projected(facts, signs, variable, own)
            if isinstance(step, Fact):
                yield partial(either, step, lambda side: refute([*known, side]))
            elif step:
                yield partial(refute, step)
            if step:
                return

    def _margin(self, chart: Chart) -> Any:
        """A number by which the target seems to miss zero, or else 0."""
        most = self._programs.samples(chart.system).greatest(chart.unit) if chart.unit else 0
        return flint.fmpq(10) ** (floor(log10(-most)) - 2) if -1e300 < most < 0 else 0

    def _enclosed(self, facts: list[Fact], roots: elimination.Roots, effort: int) -> Proof | None:
        """Of each root of a number, keep only that it is between two decimals."""
        scale = 100 ** (effort + 1)
        for variable, (equation, radicand) in roots.items():
            if radicand.is_constant() and (number := sum(radicand.coeffs())) > 0:
                x, low = radicand.context().gen(variable), isqrt(int((number * scale**2).floor()))
                own = [fact for fact in facts if variables_of(fact.polynomial) == [variable]]
                gaps = scale * x - low, low + 1 - scale * x
                bounds = [lemma("<=", gap, partial(self._denying, own)) for gap in gaps]
                facts = [*(fact for fact in facts if fact is not equation), *filter(None, bounds)]
        return self.refute(facts, effort)

    def _denying(self, facts: Sequence[Fact], denial: Fact) -> Proof | None:
        return self.refute([*facts, denial], 0)

    def _as_root(
        self, facts: list[Fact], variable: int, equation: Fact, radicand: Poly, effort: int
    ) -> Proof | None:
        """Where an equation says that x² = A, x is a root of A, or else its negative is."""
        x = radicand.context().gen(variable)
        real = consequence(
            "<=",
            radicand,
            [Term(1, (), [x])],
            [((radicand - x * x) / equation.polynomial, equation)],
        )
        search = Search(self._programs, {*self._radicals, variable}, self._auxiliary)
        if variable in Signs(facts).of_variable:
            return search.refute([*facts, real], effort)
        return either(Fact("<", x), lambda sign: search.refute([*facts, real, sign], effort))

    def _by_scale(
        self, facts: list[Fact], chart: Chart, scale: scaling.Scale, effort: int
    ) -> Proof | None:
        """Make the facts homogeneous, after raising the target to a power if that is needed."""

        def homogeneous(known: list[Fact]) -> Proof | None:
            if simpler := scaling.homogenised(known, scale):
                return self.refute(simpler, effort)
            return None

        target = chart.inequalities[0]
        levels = scaling.by_weight(target.polynomial, scale.weights)
        classes = sorted({weight % scale.step for weight in levels})
        if len(classes) != 2:
            return homogeneous(facts)
        exponent = scale.step // gcd(scale.step, classes[1] - classes[0])
        if exponent * target.polynomial.total_degree() > _MAX_DEGREE:
            return None
        part = sum(p for weight, p in levels.items() if weight % scale.step == classes[0])
        roots = elimination.radicands(facts, self._radicals)
        return by_powers(facts, target, (part, Term(1)), exponent, roots, homogeneous)

    def _on_face(self, facts: Sequence[Fact], equations: Sequence[Fact]) -> Proof | None:
        """Refute the facts where the equations hold, which must leave fewer variables."""
        variables = variables_of(*(fact.polynomial for fact in equations))
        fewer = elimination.solved([*facts, *equations], variables, True, sparing=facts)
        return self.refute(fewer, 1) if fewer else None


def _renames(definition: Fact, radicand: Poly, facts: Sequence[Fact]) -> bool:
    """Whether a root can take the place of its one variable, of which only bounds are known."""
    said = (f.polynomial for f in facts if f is not definition and not elimination.is_bound(f))
    inside = variables_of(radicand)
    return len(inside) == 1 and inside[0] not in variables_of(*said)
