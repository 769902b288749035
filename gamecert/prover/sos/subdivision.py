"""Ways to cut a chart into smaller ones, by cases."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias

from gamecert.prover.sos.charts import Chart
from gamecert.prover.sos.proofs import Fact, Proof, either
from gamecert.prover.sos.ring import Poly, terms, variables_of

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
        if form.total_degree() == 1 and variables_of(form)[0] >= system.radicals:
            slopes = sorted(terms(form), key=lambda term: term[1])
            if slopes[0][1] < 0 < slopes[-1][1]:
                return partial(_cut, chart, system.ring.from_dict(dict([slopes[0], slopes[-1]])))
    return None


def halving(chart: Chart) -> Split | None:
    """A cut between the two variables that weigh most in the worst term of the best form."""
    chart, system = chart.balanced(), chart.balanced().system
    sides = [*system.forms, *(sign * p for p in system.equations for sign in (1, -1))]
    if not sides:
        return None

    def share_positive(form: Poly) -> float:
        return float(sum(c for c in form.coeffs() if c > 0) / sum(map(abs, form.coeffs())))

    mixed = [(m, c) for m, c in terms(min(sides, key=share_positive)) if c > 0]
    corners = [m for m, _ in mixed if max(m) == sum(m)]
    if not mixed or (corners and len(sides) == 1):
        return None
    powers = max(mixed, key=lambda term: term[1])[0]
    ranked = sorted(_coordinates(chart), key=lambda v: -powers[v])
    if len(ranked) < 2:
        return None
    if corners or chart.unit is not None:
        ranked = _longest_edge(chart, ranked)
    return partial(_cut, chart, system.ring.gen(ranked[0]) - system.ring.gen(ranked[1]))


def _longest_edge(chart: Chart, variables: Sequence[int]) -> list[int]:
    """The two variables between whose corners the forms change most."""

    def change(pair: list[int]) -> float:
        total = 0.0
        for form in (*chart.system.forms, *chart.system.equations):
            slope = form.derivative(pair[0]) - form.derivative(pair[1])
            bend = slope.derivative(pair[0]) - slope.derivative(pair[1])
            size = sum(map(abs, form.coeffs())) * form.total_degree()
            total += float(sum(map(abs, (*slope.coeffs(), *bend.coeffs()))) / size)
        return total

    return max(([v, w] for v in variables for w in variables if v < w), key=change)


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
