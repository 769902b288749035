"""The point at which a statement is to hold, where its coordinates need not be rational.

They are given one after another, each in terms of those before it: as a term, or as a root of a
function between two numbers. The intermediate value theorem says that there is such a root. It
need not be the only one, since the proof that follows must hold for them all.
"""

from typing import Any, NamedTuple

from gamecert.kernel.derivatives import Function
from gamecert.kernel.reading import fields, items, rational, require
from gamecert.kernel.syntax import Expr, expression


class Root(NamedTuple):
    name: str
    function: Expr
    low: str
    high: str
    proof: Any = None

    def within(self) -> list[Expr]:
        return [("<=", self.low, self.name), ("<=", self.name, self.high)]

    def conditions(self) -> list[Expr]:
        """All that is known of the root."""
        return [*self.within(), ("=", self.function, "0")]

    def exists(self) -> Expr:
        """To be proved `within` the interval: the function changes sign, and is continuous."""
        f = Function(self.name, self.function)
        return "and", ("<", f.at(self.low), "0"), ("<", "0", f.at(self.high)), f.continuous


class Witness(NamedTuple):
    roots: list[Root]
    terms: list[tuple[str, Expr]]


def read_witness(value: Any, variables: list[str]) -> Witness:
    """An object of numbers, or a list of pairs of a variable and its coordinate."""
    if isinstance(value, dict):
        numbers = map(str, map(rational, fields(value, *variables)))
        return Witness([], list(zip(variables, numbers, strict=True)))
    witness, earlier, left = Witness([], []), set[str](), set(variables)
    for pair in items(value, len(variables)):
        name, coordinate = items(pair, 2)
        require(isinstance(name, str) and name in left, "each variable takes one coordinate")
        if isinstance(coordinate, dict):
            function, ends, proof = fields(coordinate, "root", "between", "proof")
            low, high = map(rational, items(ends, 2))
            require(low < high, "an interval must start below its end")
            term = expression(function)
            witness.roots.append(Root(name, term, str(low), str(high), proof))
            used = _names(term) - {name}
        else:
            witness.terms.append((name, term := expression(coordinate)))
            used = _names(term)
        require(used <= earlier, "a coordinate may mention only the variables before it")
        earlier.add(name)
        left.remove(name)
    return witness


def _names(expr: Expr) -> set[str]:
    if isinstance(expr, str):
        return {expr} if expr.isidentifier() else set()
    require(expr[0] != "integral", "a coordinate may not hold an integral")
    return set().union(*map(_names, expr[1:]))
