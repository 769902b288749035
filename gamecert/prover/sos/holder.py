"""Bounds a sum of square roots by a rational function, with weights that a search finds.

For any positive weights w, with W = Σ w and S = Σ s:

    Hölder:          S² ≥ W³ / Σ (w³/s²)
    Cauchy–Schwarz:  S² ≤ W · Σ (s²/w)

Both are equalities where w is proportional to s.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from math import prod
from typing import Any

from gamecert.prover.sos.charts import Chart, System
from gamecert.prover.sos.programs import Programs
from gamecert.prover.sos.proofs import Fact, Multiple, Proof, Term, consequence, lemma, once
from gamecert.prover.sos.ring import Poly, divide, terms
from gamecert.prover.sos.samples import values
from gamecert.prover.sos.signs import Signs
from gamecert.prover.sos.weights import Shape, candidates, common_scale

_POINTS, _MAX_ATTEMPTS = 400, 2


def by_holder(
    chart: Chart,
    facts: Sequence[Fact],
    programs: Programs,
    refute: Callable[[list[Fact]], Proof | None],
    conclude: Callable[[Sequence[Fact], Sequence[Term], Sequence[Multiple]], Proof | None],
) -> Proof | None:
    system, target = chart.system, chart.inequalities[0]
    points = programs.samples(system).meeting(range(1, len(system.forms)), _POINTS)
    shape = _shape(system, points)
    if shape is None:
        return None
    signs = Signs([*facts, *filter(None, chart.signs)])

    def nonnegative(form: Poly) -> Term | None:
        image = chart.image(form)
        if (term := signs.nonnegative(image)) and term.strict:
            return term
        if min(form.coeffs()) > 0 and all(system.signed):
            parts = chart.terms_of(form)
            relation = "<" if any(part.strict for part in parts) else "<="
            return (
                once(consequence(relation, image, parts)) if not term or relation == "<" else term
            )
        return term

    def positive(form: Poly) -> Term | None:
        """Where the form is zero there are fewer variables, and the target is refuted apart."""
        term = nonnegative(form)
        if term is None or term.strict or not target.strict:
            return term
        weight, factors = form.factor()
        result = Term(weight)
        for factor, power in factors:
            own = nonnegative(factor)
            if own and not own.strict:
                parts = chart.terms_of(factor) if min(factor.coeffs()) > 0 else [own]
                fact = lemma("<", chart.image(factor), partial(concluded, parts, ()))
                own = once(fact) if fact else None
            if own is None:
                return term
            result = result.times(own.power(int(power)))
        return result

    def concluded(parts: Sequence[Term], multiples: Sequence[Multiple], no: Fact) -> Proof | None:
        return conclude(facts, [once(no), *parts], multiples)

    for weights in islice(candidates(system, shape, points, programs), _MAX_ATTEMPTS):
        summands = list(_summands(shape, weights))
        parts = []
        for factors, root in summands:
            known = [
                term for factor in factors if (term := (nonnegative if root else positive)(factor))
            ]
            if len(known) == len(factors):
                last = Term(1, (), [chart.image(root)]) if root else once(target)
                parts.append(reduce(Term.times, known, last))
        if len(parts) < len(summands):
            continue
        total = sum(prod(own) * (root**2 if root else system.forms[0]) for own, root in summands)
        quotients, rest = divide(total, system.equations[: system.radicals])
        multiples = [(-chart.image(q), f) for q, f in zip(quotients, chart.equations, strict=False)]
        new = lemma(target.relation, chart.image(rest), partial(concluded, parts, multiples))
        if new and (proof := refute([*(fact for fact in facts if fact is not target), new])):
            return proof
    return None


def _shape(system: System, points: Any) -> Shape | None:
    groups: dict[Any, dict[Any, Any]] = {}
    for powers, value in terms(system.forms[0]):
        groups.setdefault(powers[: system.radicals], {})[powers] = value
    positive, negative = [], []
    for part in map(system.ring.from_dict, groups.values()):
        found = values(part, points)
        if (found >= 0).all():
            positive.append(part)
        elif (found <= 0).all():
            negative.append(-part)
        else:
            return None
    if len(positive) == 1 and len(negative) > 1:
        return Shape(negative, positive[0], True)
    return Shape(positive, negative[0], False) if len(negative) == 1 < len(positive) else None


def _summands(shape: Shape, weights: Sequence[Poly]) -> Iterator[tuple[list[Poly], Poly | None]]:
    """Products of non-negative factors and a square, or the target, that add up to the bound."""
    total, bound = sum(weights), shape.bound
    rows = []
    for s, w in zip(shape.parts, weights, strict=True):
        common = (s * total).gcd(bound * w)
        left, right = s * total / common, bound * w / common
        if shape.less:  # (sW − Rw)²·(2sW + Rw)/s²
            rows.append((common**3, s**2, [2 * left + right], left - right))
        else:  # (sW − Rw)²/w
            rows.append((common**2, w, [], left - right))
    rows.append((2 * total**3 if shape.less else 2 * total * bound, total**0, [], None))
    scales = common_scale([(top, bottom) for top, bottom, *_ in rows])
    for scale, (*_, factors, root) in zip(scales, rows, strict=True):
        if root != 0:
            yield [scale, *factors], root
