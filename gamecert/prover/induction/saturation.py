"""Refutes the denial of a goal from instances and the library, by the cheapest means first."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.analytic import refute_cases
from gamecert.prover.induction.facts import Fact
from gamecert.prover.induction.formulas import pushed
from gamecert.prover.induction.hypotheses import (
    at_bounds,
    at_entries,
    in_pairs,
    summed_hypotheses,
    weighted_hypotheses,
)
from gamecert.prover.induction.identities import identities
from gamecert.prover.induction.inequalities import (
    cauchy_schwarz,
    jensen,
    products_as_exp,
    products_below_exp,
)
from gamecert.prover.induction.query import Query
from gamecert.prover.induction.sums import Sums
from gamecert.prover.induction.survey import Survey
from gamecert.prover.induction.termwise import symmetrised, termwise
from gamecert.prover.induction.workspace import Effort, Prove, Workspace


def saturate(
    space: Workspace, goal: Expr, denied: Fact, known: Sequence[Fact], effort: Effort, prove: Prove
) -> None:
    """Raises `Conflict` on success."""
    query, own, form = (
        Query(space, [denied, *known], effort.terms),
        Survey(space.normal),
        pushed(goal),
    )
    own.add(goal)
    query.saturate(effort.rounds)
    query.check("smt")
    known = [*known, denied] if form[0] == "any" else known
    sums = Sums(query, known, replace(effort, thorough=False), prove)
    if effort.depth and query.survey.closed("sum", "product"):
        for stage in _stages(sums, form, own, effort):
            size = len(query.facts)
            stage()
            if len(query.facts) > size:
                query.saturate(2)
                query.check("smt")
    query.try_critical_points(effort.thorough)
    if effort.thorough:
        refute_cases(query, denied, effort.squares)
        if effort.depth:
            termwise(Sums(query, known, effort, prove), form)
    if effort.depth:
        query.try_extremes()
        query.try_ends(own)
        if effort.depth > 1 and form[0] in ("<", "not", "any"):
            sums.nonzero_terms()
        query.saturate(2)
        query.check("smt")
    if effort.thorough:
        query.check("nlsat")


def _stages(sums: Sums, goal: Expr, own: Survey, effort: Effort) -> Iterator[Callable[[], None]]:
    every = sums.query.survey if effort.depth > 1 else own
    yield sums.integers
    yield from (partial(rule, sums) for rule in (summed_hypotheses, identities, summed_hypotheses))
    yield partial(sums.query.divide, goal)
    yield partial(cauchy_schwarz, sums)
    yield partial(termwise, sums, goal)
    yield partial(sums.signs, list(own.folds), goal)
    yield partial(sums.signs, list(every.folds), goal)
    yield partial(termwise, sums, goal)
    if effort.depth > 1:
        yield from (partial(rule, sums) for rule in (weighted_hypotheses, jensen, at_entries))
        yield partial(symmetrised, sums, goal)
        yield partial(identities, sums)
    if effort.guessing:
        yield from (partial(rule, sums) for rule in (in_pairs, at_bounds))
        yield from (partial(rule, sums) for rule in (products_as_exp, products_below_exp))
        yield partial(weighted_hypotheses, sums, any)
        yield partial(identities, sums)
        yield partial(sums.signs, list(every.folds), goal)
