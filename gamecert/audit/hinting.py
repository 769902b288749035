"""The hints that bind a variable, or cite another claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from gamecert.audit.claim import Claim, as_claim
from gamecert.core.exact import excerpt
from gamecert.follow.expression import (
    Bound,
    node,
)
from gamecert.follow.functions import POINT
from gamecert.follow.iteration import listed
from gamecert.follow.library.unbounded import Function, Seq, as_function, name_of
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.quantifiers import arity, at_bound
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import INT, Number, Truth, formula_expr, is_number, term_expr
from gamecert.kernel.syntax import Expr
from gamecert.prover.hints import Hint, Instance, Invariant, Lemma, Witness

Hints = Callable[..., Sequence[Hint]]


@dataclass(frozen=True, eq=False)
class Cited:
    """A `use` of a claim that has not been followed yet."""

    claim: Claim
    values: tuple[tuple[str, Any], ...]


def _in_a_claim() -> Any:
    if POINT.get() is None:
        raise CannotFollow("this hint must be made inside a claim")


def invariant(
    formula: Callable[[Any], Truth], up_to: Number, start: Number = 0, using: Hints | None = None
) -> Hint:
    """`formula(t)` holds for start ≤ t ≤ up_to, by induction. `using(t)` serves the step."""
    return _in_a_claim()  # type: ignore[no-any-return]


def termwise(
    formula: Callable[[Any], Truth], stop: Number, start: Number = 0, using: Hints | None = None
) -> Hint:
    """Prove first that `formula(t)` holds for each t in range(start, stop), by `using(t)`."""
    return _in_a_claim()  # type: ignore[no-any-return]


def use(claim: Claim | Callable[..., Any], /, **values: Any) -> Hint:
    """Another claim, at these values of its parameters. The others keep their names."""
    return _in_a_claim()  # type: ignore[no-any-return]


def instance(*terms: Number) -> Hint:
    """Try the hypotheses about all numbers at these."""
    return Instance(tuple(map(term_expr, terms)))


def witness(*terms: Number) -> Hint:
    """Try these for the numbers that must exist."""
    return Witness(tuple(map(term_expr, terms)))


primitive(instance)(lambda m, *terms: instance(*terms))
primitive(witness)(lambda m, *terms: witness(*terms))


def _over(m: Machine, index: Bound, formula: Any, using: Any) -> tuple[Expr, tuple[Hint, ...]]:
    body = formula_expr(at_bound(m, formula, [index], INT).value)
    hints = () if using is None else at_bound(m, using, [index], INT).value
    return body, tuple(listed(m, hints))


@primitive(invariant)
def _invariant(m: Machine, formula: Any, up_to: Any, start: Any = 0, using: Any = None) -> Hint:
    low, high = term_expr(start), term_expr(up_to)
    index = Bound(low, node("+", high, "1"))
    return Invariant(index, low, high, *_over(m, index, formula, using))


@primitive(termwise)
def _termwise(m: Machine, formula: Any, stop: Any, start: Any = 0, using: Any = None) -> Hint:
    index = Bound(term_expr(start), term_expr(stop))
    body, hints = _over(m, index, formula, using)
    return Lemma(node("all", index, index.low, index.high, body), hints)


@primitive(use)
def _use(m: Machine, claim: Any, /, **values: Any) -> Cited:
    def settled(value: Any) -> Any:
        if is_number(value):
            return term_expr(value)
        if isinstance(value, Seq | Function):
            return name_of(value)
        if members := as_function(value):
            return members
        names = tuple(Bound() for _ in range(arity(value)))
        return names, term_expr(at_bound(m, value, names, INT).value)

    cited = as_claim(claim, "lemma") if callable(claim) else claim
    if not isinstance(cited, Claim) or cited.build is None:
        named = cited.heading.id if isinstance(cited, Claim) else excerpt(cited)
        raise CannotFollow(f"only a claim with a formal statement can be used, not {named}")
    return Cited(cited, tuple((name, settled(value)) for name, value in values.items()))
