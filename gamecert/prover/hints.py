"""Advice for the proof search. A wrong hint can lose a proof, but never makes one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeAlias

from gamecert.follow.functions import all_of, any_of, exact
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import Formula, Number, Truth, formula_expr, term_expr
from gamecert.kernel.facts import FACTS
from gamecert.kernel.syntax import Expr

if TYPE_CHECKING:
    from gamecert.prover.problem import Problem


@dataclass(frozen=True)
class Fact:
    name: str
    arguments: tuple[Expr, ...]


@dataclass(frozen=True)
class Square:
    root: Expr


@dataclass(frozen=True)
class Split:
    formula: Expr


@dataclass(frozen=True)
class Lemma:
    """Its hints may mention the names that its outermost `all` and `forall` bind."""

    formula: Expr
    hints: "tuple[Hint, ...]"


@dataclass(frozen=True)
class Invariant:
    """The formula holds for low ≤ index ≤ high. Its hints serve the step to index + 1."""

    index: str
    low: Expr
    high: Expr
    formula: Expr
    hints: "tuple[Hint, ...]" = ()


@dataclass(frozen=True)
class Instance:
    """Try what is known of all numbers at these."""

    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Witness:
    """Try these for the numbers that must exist."""

    terms: tuple[Expr, ...]


@dataclass(frozen=True)
class Use:
    """Another claim, at a term for each variable and (parameters, body) for each function.

    A name that is left out stands for itself. If it is not in scope, the claim is used for all its
    values. `attempts` gives the same statement with its hints, once a proof of it is needed.
    """

    problem: "Problem"
    substitution: tuple[tuple[str, Expr], ...] = ()
    attempts: "Callable[[], Iterable[Problem]] | None" = field(
        default=None, repr=False, compare=False
    )

    def __reduce__(self) -> tuple[Any, ...]:
        """The process that searches needs the statement alone."""
        return Use, (self.problem, self.substitution)


@dataclass(frozen=True)
class Proved:
    """A formula, with steps that make it known from nothing. Only the search makes one."""

    formula: Expr
    steps: list[dict[str, Any]]


Hint: TypeAlias = Fact | Square | Split | Lemma | Proved | Invariant | Instance | Witness | Use


def fact(name: str, *arguments: Number) -> Fact:
    """Use this instance of one of the kernel's named facts."""
    if name not in FACTS:
        raise CannotFollow(f"there is no fact {name!r}; the facts are {', '.join(FACTS)}")
    return Fact(name, tuple(map(term_expr, arguments)))


def square(root: Number) -> Square:
    """Try the square of this polynomial in combinations."""
    return Square(term_expr(root))


def split(formula: Truth) -> Split:
    """Treat the cases in which this is true and false separately."""
    return Split(formula_expr(formula))


def lemma(formula: Truth, using: Sequence[Hint] = ()) -> Lemma:
    """Prove this first, from the hypotheses and the hints before it."""
    return Lemma(formula_expr(formula), tuple(using))


def is_greatest(value: Number, values: Sequence[Number]) -> Formula:
    return all_of(exact(other) <= value for other in values)


def has_greatest(values: Sequence[Number]) -> Lemma:
    """One of the values `is_greatest`. Adding one value at a time avoids a case for each order."""
    prefixes = [values[:length] for length in range(1, len(values) + 1)]
    *steps, whole = (any_of(is_greatest(value, prefix) for value in prefix) for prefix in prefixes)
    return lemma(whole, [lemma(step) for step in steps])
