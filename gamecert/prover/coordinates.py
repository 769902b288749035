"""The point that a certificate names, as numbers."""

from dataclasses import dataclass
from decimal import Context
from fractions import Fraction
from typing import Any, TypeAlias

from gamecert.kernel.syntax import Expr, show
from gamecert.kernel.witness import read_witness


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


Point: TypeAlias = dict[str, Fraction | Irrational]


def point_of(certificate: dict[str, Any]) -> Point:
    """The witness of an `exists` that the kernel has accepted."""
    variables, written = certificate["statement"]["variables"], certificate["proof"]["witness"]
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


def _text(term: Expr) -> str:
    return show(term).replace("(-1)·", "-").replace("-", "−")
