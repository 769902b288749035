"""What SymPy is asked for in integrating: signs, roots and primitives. None of it is trusted."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import sympy

from gamecert.kernel.syntax import Expr

_DIGITS = 1500
"""Enough to see the step by which a point lies inside three nested pieces."""


class NotElementary(Exception):
    """A cut or a primitive cannot be written as a term."""


def sign(number: Any) -> int:
    if not number.is_Rational:
        for digits in (30, _DIGITS):
            near = number.evalf(digits, maxn=digits)
            if not (near.is_Number and near.is_finite):
                raise NotElementary
            if abs(near) > sympy.Rational(1, 10 ** (digits - 20)):
                return 1 if near > 0 else -1
        return 0
    return int(sympy.sign(number))


def is_real(number: Any) -> bool:
    near = number.evalf(30)
    return bool(near.is_Number and near.is_finite)


def critical_parts(value: Any) -> list[Any]:
    """The divisors, radicands and arguments of logarithms, the innermost first."""
    return [
        node.args[0]
        for node in sympy.postorder_traversal(value)
        if isinstance(node, sympy.log)
        or (node.is_Pow and not (node.exp.is_Integer and node.exp > 0))
    ]


@lru_cache(1024)
def roots(factor: Any, x: Any) -> Sequence[Any]:
    """Those of an irreducible factor, real or not."""
    if factor.is_polynomial(x):
        polynomial = sympy.Poly(factor, x)
        if polynomial.domain in (sympy.ZZ, sympy.QQ) and not polynomial.count_roots():
            return []
        if polynomial.degree() > 2 and len(polynomial.terms()) == 2:
            power, degree = -polynomial.nth(0) / polynomial.LC(), polynomial.degree()
            root = sympy.Rational(1, degree)
            return [power**root, -((power if degree % 2 == 0 else -power) ** root)]
    try:
        return list(sympy.solve(factor, x, check=False, simplify=False, quartics=False))
    except NotImplementedError:
        raise NotElementary from None


def primitive(integrand: Any, x: Any) -> Any:
    """For general values of the parameters. The methods that may take long are left out."""
    parts = sympy.Add.make_args(sympy.expand(integrand, power_exp=False, power_base=False))
    for way in ([integrand], parts):
        found = sympy.Add(
            *(
                sympy.integrate(sympy.powsimp(part), x, conds="none", meijerg=False, heurisch=False)
                for part in way
            )
        )
        if not found.has(sympy.Integral):
            return found.replace(lambda e: e.is_Piecewise, lambda e: e.args[0].expr)
    raise NotElementary


def as_term(value: Any) -> Expr:
    if value.is_Symbol or value.is_Rational:
        return str(value)
    if value is sympy.E:
        return ("exp", "1")
    if isinstance(value, sympy.exp | sympy.log):
        return ("exp" if isinstance(value, sympy.exp) else "ln", as_term(value.args[0]))
    if value.is_Add or value.is_Mul:
        return ("+" if value.is_Add else "*", *map(as_term, value.args))
    if not value.is_Pow:
        raise NotElementary
    base, exponent = as_term(value.base), value.exp
    if not exponent.is_Rational or exponent.q > 2:
        return ("pow", base, as_term(exponent))
    base = base if exponent.q == 1 else ("sqrt", base)
    power = base if abs(exponent.p) == 1 else ("^", base, str(abs(exponent.p)))
    return power if exponent > 0 else ("/", "1", power)
