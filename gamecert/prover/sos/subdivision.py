"""Ways to cut a chart into smaller ones, by cases."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np

from gamecert.prover.sos.charts import Chart, is_linear
from gamecert.prover.sos.proofs import Fact, Proof, either
from gamecert.prover.sos.ring import Poly, support, terms, variables_of
from gamecert.prover.sos.samples import coefficients, monomials_at

Refute: TypeAlias = Callable[[Chart, Sequence[Fact]], Proof | None]
Split: TypeAlias = Callable[[Sequence[Fact], Refute], Proof | None]
"""Takes what is known and a way to refute each part, and refutes the whole."""

_MAX_ORDERED = 4


def preparing(chart: Chart) -> Split | None:
    """A cut towards a chart whose variables all have signs, and which has no linear form."""
    system = chart.system
    for variable in _coordinates(chart):
        if not system.signed[variable]:
            return partial(_cut, chart, system.ring.gen(variable))
    for form in system.forms:
        if is_linear(form) and variables_of(form)[0] >= system.radicals:
            slopes = sorted(terms(form), key=lambda term: term[1])
            if slopes[0][1] < 0 < slopes[-1][1]:
                return partial(_cut, chart, system.ring.from_dict(dict([slopes[0], slopes[-1]])))
    return None


def halving(chart: Chart) -> Split | None:
    """A cut through the middle of an edge, for the sake of the form that is nearest to negative."""
    chart = chart.balanced()
    system, variables = chart.system, _coordinates(chart)
    sides = [*system.forms, *(sign * p for p in system.equations for sign in (1, -1))]
    if not sides or len(variables) < 2:
        return None
    tables = [(np.array(support(form)), coefficients(form)) for form in sides]
    corners = [exponents.max(axis=1) == exponents.sum(axis=1) for exponents, _ in tables]
    if len(sides) == 1 and (tables[0][1][corners[0]] > 0).any():
        return None  # The form is positive at a corner.
    if chart.unit is None and len(sides) == 1:
        exponents, values = tables[0]
        pair = sorted(variables, key=lambda v: -exponents[values.argmax(), v])[:2]
    else:
        pair = _longest_edge(tables, variables)
    return partial(_cut, chart, system.ring.gen(pair[0]) - system.ring.gen(pair[1]))


def _longest_edge(tables: Sequence[tuple[Any, Any]], variables: Sequence[int]) -> list[int]:
    """The edge along which the forms change most, on average over some points of the simplex."""
    size = tables[0][0].shape[1]
    points = np.random.default_rng(0).dirichlet(np.ones(size), 12)
    change = np.zeros((size, size))
    for exponents, values in tables:
        parts = monomials_at(points, exponents) * values
        slopes = parts @ exponents / points
        spread = abs(slopes[:, :, None] - slopes[:, None, :]).sum(axis=0)
        change += spread / (spread.max() + abs(parts.sum(axis=1)).sum() + 1e-300)
    return list(max(combinations(variables, 2), key=lambda pair: change[pair]))


def _cut(chart: Chart, form: Poly, facts: Sequence[Fact], refute: Refute) -> Proof | None:
    """The two sides of a hyperplane, which becomes a face of each."""
    question = Fact("<", chart.image(form))

    def side(fact: Fact) -> Proof | None:
        part = chart.given(form if fact is question else -form, fact).fitted()
        return refute(part, [*facts, fact])

    return either(question, side)


def ordering(chart: Chart) -> Split | None:
    """A case for each order of the variables, with their differences for new variables."""
    system, variables = chart.system, _coordinates(chart)
    variables = [v for v in variables if system.weights[v] == system.weights[variables[-1]]]
    if system.equations[system.radicals :]:
        variables = [v for v in variables if chart.images[v] != 1]
    if not 1 < len(variables) <= _MAX_ORDERED:
        return None

    def split(facts: Sequence[Fact], refute: Refute) -> Proof | None:
        def chamber(order: list[int], gaps: list[Fact]) -> Proof | None:
            # The differences take the same places in every chamber, so equal ones look equal.
            gens, old = system.ring.gens(), list(system.ring.gens())
            for rank, variable in enumerate(order):
                old[variable] = sum(gens[v] for v in variables[: rank + 1])
            lowest = chart.images[order[0]], chart.signs[order[0]]
            new = zip(variables, [lowest, *((gap.polynomial, gap) for gap in gaps)], strict=True)
            return refute(chart.moved(old, dict(new)), [*facts, *gaps])

        return _sorted(chart.images, variables[1:], variables[:1], [], chamber)

    return split


def _coordinates(chart: Chart) -> list[int]:
    system = chart.system
    return [v for v in variables_of(*system.forms, *system.equations) if v >= system.radicals]


def _sorted(
    images: Sequence[Poly],
    waiting: list[int],
    order: list[int],
    gaps: list[Fact],
    then: Callable[[list[int], list[Fact]], Proof | None],
) -> Proof | None:
    """Insertion sort, with a case for each comparison. `gaps` compare neighbours in `order`."""
    if not waiting:
        return then(order, gaps)
    new, *later = waiting

    def insert(place: int, below: list[Fact]) -> Proof | None:
        def placed(above: list[Fact]) -> Proof | None:
            chain = [*gaps[: max(place - 1, 0)], *below, *above, *gaps[place:]]
            return _sorted(images, later, [*order[:place], new, *order[place:]], chain, then)

        if place == len(order):
            return placed([])
        question = Fact("<", images[order[place]] - images[new])
        return either(question, lambda f: placed([f]) if f is question else insert(place + 1, [f]))

    return insert(0, [])
