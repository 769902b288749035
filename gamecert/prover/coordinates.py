"""The point that a certificate names, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from functools import reduce
from math import prod
from operator import getitem
from typing import Any, TypeAlias

from gamecert.kernel.binders import substitute
from gamecert.kernel.deduction import is_deduction
from gamecert.kernel.language import Language
from gamecert.kernel.syntax import Expr, expression, show
from gamecert.kernel.witness import read_witness

_LONGEST_LIST = 1000


@dataclass(frozen=True)
class Irrational:
    """A coordinate that is no fraction as written, such as `sqrt(2)` or a root of x³ − x − 1.

    `exact` says which number it is. It lies from `low` to `high`, which are at most 10⁻¹² apart.
    """

    exact: str
    low: Fraction
    high: Fraction

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)

    def __str__(self) -> str:
        middle = (self.low + self.high) / 2
        return f"{self.exact} (≈{Context(prec=7).divide(*middle.as_integer_ratio()):g})"


@dataclass(frozen=True)
class Rule:
    """A function: call it, or index it. `places` are where the statement does, if they are few."""

    parameters: tuple[str, ...]
    body: Expr
    places: tuple[tuple[Fraction, ...], ...] | None

    __iter__ = None  # It has no end.

    def __call__(self, *arguments: Fraction | int) -> Fraction | Irrational:
        values = zip(self.parameters, map(str, map(Fraction, arguments)), strict=True)
        return _number(substitute(self.body, dict(values)))

    def __getitem__(self, index: Any) -> Fraction | Irrational:
        return self(*index) if isinstance(index, tuple) else self(index)

    def __str__(self) -> str:
        if self.places:
            pairs = (f"{_arguments(place)} ↦ {self(*place)}" for place in self.places)
            return "{" + ", ".join(pairs) + "}"
        names = [f"x{k + 1}" if k else "x" for k in range(len(self.parameters))]
        body = substitute(self.body, dict(zip(self.parameters, names, strict=True)))
        return f"({_arguments(names)} ↦ {_text(_without_idle_tests(body))})"

    def is_integral(self) -> bool:
        """Whether it is known to give an integer wherever the statement reads it."""
        if self.places is None:
            return _is_integral(self.body)
        values = (self(*place) for place in self.places)
        return all(type(value) is Fraction and value.denominator == 1 for value in values)

    def listed(self) -> "Listed | Rule":
        """From index 0 to the last that is read, if a short list can hold them all."""
        places = self.places
        if places is None or any(k < 0 or k.denominator != 1 for place in places for k in place):
            return self
        shape = [int(max(column)) + 1 for column in zip(*places, strict=True)] or [0]

        def rows(*index: int) -> Any:
            if len(index) == len(shape):
                return self(*index)
            return Listed(rows(*index, k) for k in range(shape[len(index)]))

        return rows() if prod(shape) <= _LONGEST_LIST else self


class Listed(list[Any]):
    """A sequence. With two indices it is a list of rows, and `g[t, k]` is `g[t][k]`."""

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, tuple):
            return reduce(getitem, index, self)
        whole = isinstance(index, Fraction) and index.denominator == 1
        return super().__getitem__(int(index) if whole else index)

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self))}]"


Coordinate: TypeAlias = Fraction | Irrational | Rule | Listed
Point: TypeAlias = dict[str, Coordinate]


def point_of(certificate: dict[str, Any]) -> Point:
    """The witness of an `exists` that the kernel has accepted."""
    variables, written = certificate["statement"]["variables"], certificate["proof"]["witness"]
    if is_deduction(certificate["proof"]):
        return {name: _number(expression(written[name])) for name in variables} | _rules(
            certificate
        )
    if isinstance(written, dict):
        return {name: Fraction(written[name]) for name in variables}
    from gamecert.prover.counterexample.balls import balls_of, decimal_ends

    witness = read_witness(written, variables)
    balls = balls_of(certificate)
    point: Point = {}
    for name, term in witness.terms:
        rational = isinstance(term, str) and not term.isidentifier()
        point[name] = (
            Fraction(term) if rational else Irrational(_text(term), *decimal_ends(balls[name]))
        )
    for root in witness.roots:
        exact = f"a root of {_text(root.function)}"
        point[root.name] = Irrational(exact, *decimal_ends(balls[root.name]))
    return {name: point[name] for name in variables}


def _rules(certificate: dict[str, Any]) -> Point:
    from gamecert.prover.counterexample.balls import precision
    from gamecert.prover.counterexample.unrolled import Unrolled

    with precision():
        places = Unrolled(certificate).places()
    rules: Point = {}
    for name, _ in certificate["statement"].get("functions", []):
        written = certificate["proof"]["witness"][name]
        read = tuple(places[name]) if name in places else None
        rules[name] = Rule(tuple(written["parameters"]), expression(written["body"]), read)
    return rules


def _number(closed: Expr) -> Fraction | Irrational:
    from gamecert.prover.counterexample.balls import Values, decimal_ends, precision

    if (exact := Language([]).term(closed)[0].value()) is not None:
        return exact
    with precision():
        term = Values({}).resolved(closed)
        return Irrational(_text(term), *decimal_ends(Values({}).term(term)))


def _is_integral(term: Expr) -> bool:
    if isinstance(term, str):
        return term.removeprefix("-").isdigit()
    return term[0] == "floor" or (term[0] == "if" and all(map(_is_integral, term[2:])))


def _without_idle_tests(term: Expr) -> Expr:
    if term[0] != "if":
        return term
    yes, no = map(_without_idle_tests, term[2:])
    return yes if yes == no else ("if", term[1], yes, no)


def _arguments(place: Sequence[object]) -> str:
    return str(place[0]) if len(place) == 1 else f"({', '.join(map(str, place))})"


def _text(term: Expr) -> str:
    return show(term).replace("(-1)·", "-").replace("-", "−")
