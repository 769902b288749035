"""Symbolic numbers and truth values.

Their operators build terms for code that runs natively, such as a module's own lines. Inside a
claim the interpreter gives Python's operators their meaning; see `scalars`.
"""

import linecache
import math
import numbers
import sys
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, NoReturn, TypeAlias

from gamecert.core.exact import excerpt
from gamecert.follow.expression import FALSE, TRUE, associate, negate, node, shared, subterms
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.subclasses import refuse_overrides
from gamecert.kernel.syntax import Expr, show

Number: TypeAlias = "Real | Formula | Fraction | int | float"
Truth: TypeAlias = "Formula | bool"
Types: TypeAlias = frozenset[type]
"""The Python types that a value can have when the code runs on numbers."""

REAL: Types = frozenset({float, Fraction})
INT: Types = frozenset({int})
BOOL: Types = frozenset({bool})
FLOAT: Types = frozenset({float})

_SHOWN = 2000
_SURELY_TYPED = 12


class Float(float):
    """A float that stands for the rational that the code spelt, such as 0.1 or 5/3."""

    __slots__ = ("exact", "types")
    exact: Fraction
    types: Types

    @staticmethod
    def of(exact: Fraction, types: Types = FLOAT) -> "Float":
        try:
            made = Float(exact)
        except OverflowError:
            raise CannotFollow("a float overflows here; use a Fraction") from None
        made.exact, made.types = exact, types
        return made


class Symbolic:
    """Arithmetic and comparison. As in Python, a truth value counts as 0 or 1."""

    __slots__ = ("expr", "types")
    __array_ufunc__ = None  # NumPy scalars then defer to the reflected operators.

    def __init__(self, expr: Expr, types: Types | None = None) -> None:
        self.expr = shared(expr)
        self.types = types or (BOOL if isinstance(self, Formula) else REAL)

    def __repr__(self) -> str:
        size = getattr(self.expr, "size", 1)
        return show(self.expr) if size <= _SHOWN else f"<a large {type(self).__name__}>"

    def __add__(self, other: Number) -> "Real":
        return Real(associate("+", (term_expr(self), term_expr(other))))

    def __radd__(self, other: Number) -> "Real":
        return Real(associate("+", (term_expr(other), term_expr(self))))

    def __mul__(self, other: Number) -> "Real":
        return Real(associate("*", (term_expr(self), term_expr(other))))

    def __rmul__(self, other: Number) -> "Real":
        return Real(associate("*", (term_expr(other), term_expr(self))))

    def __sub__(self, other: Number) -> "Real":
        left, right = term_expr(self), term_expr(other)
        return Real(left if right == "0" else node("-", left, right))

    def __rsub__(self, other: Number) -> "Real":
        return Real(node("-", term_expr(other), term_expr(self)))

    def __truediv__(self, other: Number) -> "Real":
        return Real(node("/", term_expr(self), term_expr(other)))

    def __rtruediv__(self, other: Number) -> "Real":
        return Real(node("/", term_expr(other), term_expr(self)))

    def __floordiv__(self, other: Number) -> "Real":
        return (self / other).__floor__()

    def __rfloordiv__(self, other: Number) -> "Real":
        return (other / self).__floor__()

    def __mod__(self, other: Number) -> "Real":
        return self - (self // other) * other

    def __rmod__(self, other: Number) -> "Real":
        return other - (other // self) * self

    def __pow__(self, exponent: Number) -> "Real":
        if isinstance(exponent, Symbolic) or (value := rational(exponent)).denominator > 2:
            return Real(node("pow", term_expr(self), term_expr(exponent)))
        if value.denominator == 1 and _is_vast(term_expr(self), abs(value.numerator)):
            size, (positive, negative) = str(abs(value)), (term_expr(self), (-self).expr)
            below = (-1) ** abs(value.numerator) * Real(node("pow", negative, size))
            power = Real(node("if", (self < 0).expr, below.expr, node("pow", positive, size)))
            return power if value >= 0 else 1 / power
        base = term_expr(self) if value.denominator == 1 else node("sqrt", term_expr(self))
        bare = value.denominator == 2 and abs(value.numerator) == 1
        power = Real(base if bare else node("^", base, str(abs(value.numerator))))
        return power if value >= 0 else 1 / power

    def __rpow__(self, base: Number) -> "Real":
        return Real(term_expr(base)) ** self

    def __neg__(self) -> "Real":
        return -1 * self

    def __pos__(self) -> "Real":
        return Real(term_expr(self))

    def __abs__(self) -> "Real":
        return Real(node("if", (self < 0).expr, (-self).expr, term_expr(self)))

    def __floor__(self) -> "Real":
        return Real(node("floor", term_expr(self)), INT)

    def __ceil__(self) -> "Real":
        return Real((-(-self).__floor__()).expr, INT)

    def __lt__(self, other: Number) -> "Formula":
        return Formula(node("<", term_expr(self), term_expr(other)))

    def __le__(self, other: Number) -> "Formula":
        return Formula(node("<=", term_expr(self), term_expr(other)))

    def __gt__(self, other: Number) -> "Formula":
        return Formula(node("<", term_expr(other), term_expr(self)))

    def __ge__(self, other: Number) -> "Formula":
        return Formula(node("<=", term_expr(other), term_expr(self)))

    def __eq__(self, other: object) -> "Formula":  # type: ignore[override]
        if type(self) is Formula and isinstance(other, bool):
            return Formula(self.expr if other else negate(self.expr))
        return Formula(node("=", term_expr(self), term_expr(other)))

    def __ne__(self, other: object) -> "Formula":  # type: ignore[override]
        return Formula(negate((self == other).expr))

    def _unknown(self, *_: object) -> NoReturn:
        raise CannotFollow(
            "a symbolic value was tested or converted outside a claim; call that code in a claim"
        )

    # Each of these would let Python decide something about a value that it does not know.
    __bool__ = __hash__ = __float__ = __index__ = __round__ = __trunc__ = _unknown


class Real(Symbolic):
    """A real number that is not known, or a term built from such numbers."""

    __slots__ = ()


class Formula(Symbolic):
    """A truth value that is not known. Join formulas with `&`, `|` and `~`."""

    __slots__ = ()

    def __and__(self, other: Truth) -> "Formula":
        return _connected("and", self, other)

    def __rand__(self, other: Truth) -> "Formula":
        return _connected("and", other, self)

    def __or__(self, other: Truth) -> "Formula":
        return _connected("or", self, other)

    def __ror__(self, other: Truth) -> "Formula":
        return _connected("or", other, self)

    def __invert__(self) -> "Formula":
        return Inverted(negate(self.expr))


class Inverted(Formula):
    """Made with `~`. A statement may say that, but code may not act on it: `~True` is −2."""

    __slots__ = ()

    def refuse(self) -> NoReturn:
        raise CannotFollow("in Python ~True is -2, which is true; in code write `not` for `~`")


def _is_vast(base: Expr, exponent: int) -> bool:
    """Whether the kernel could not expand this power, which is then better left as a real one."""
    if exponent <= 24:
        return False
    if not any(isinstance(e, str) and e.isidentifier() for n in subterms([base]) for e in n[1:]):
        return exponent > (100 if isinstance(base, str) and base.isidentifier() else 1024)
    summands = len(base) - 1 if base[0] in ("+", "-") else 1
    return exponent > 100 or math.comb(exponent + summands - 1, exponent) > 500


def _connected(connective: str, left: Truth, right: Truth) -> Formula:
    kind = Inverted if Inverted in (type(left), type(right)) else Formula
    if not (is_truth(left) and is_truth(right)):
        raise CannotFollow("`&` and `|` join comparisons, which need brackets: (a < b) & (b < c)")
    return kind(associate(connective, [formula_expr(left), formula_expr(right)]))


def is_numpy_bool(value: object) -> bool:
    return "numpy" in sys.modules and type(value) is sys.modules["numpy"].bool_


def is_truth(value: object) -> bool:
    return isinstance(value, bool | Formula) or is_numpy_bool(value)


def is_number(value: object) -> bool:
    kind: Any = type(value)
    return _is_number_type(kind)


@cache
def _is_number_type(kind: type) -> bool:
    refuse_overrides(kind)
    numpy_bool = (kind.__module__, kind.__name__) == ("numpy", "bool")
    return numpy_bool or issubclass(kind, Symbolic | numbers.Real)


def rational(value: object) -> Fraction:
    """A known number. A float that was computed elsewhere means its decimal, if that is short."""
    if isinstance(value, Float):
        return value.exact
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if is_numpy_bool(value):
        return Fraction(bool(value))
    if not isinstance(value, float):
        raise CannotFollow(f"{excerpt(value)} is not an integer, a Fraction or a 64-bit float")
    decimal = Decimal(repr(float(value))).normalize()
    if not decimal.is_finite():
        raise CannotFollow(f"{value} is not a real number")
    digits = len(decimal.as_tuple().digits)
    # One rounded float in twenty has 15 digits or fewer, as √5 has.
    if digits > sys.float_info.dig or (digits > _SURELY_TYPED and not _is_spelt(decimal)):
        raise CannotFollow(
            f"the float {float(value)!r} was rounded before the claim saw it; "
            "write it as a Fraction, or work it out inside a function"
        )
    return Fraction(decimal)


def _is_spelt(decimal: Decimal) -> bool:
    """Whether its digits stand in the source of some code that has been followed."""
    digits = "".join(map(str, decimal.as_tuple().digits))
    lines = (line for entry in linecache.cache.values() if len(entry) > 1 for line in entry[2])
    return any(digits in line.partition("#")[0].replace(".", "") for line in lines)


def term_expr(value: object) -> Expr:
    """A value as a term of the kernel's language."""
    if type(value) is Real:
        return value.expr
    if type(value) is int and abs(value) < 10**18:
        return str(value)
    if isinstance(value, Inverted):
        value.refuse()
    if isinstance(value, Formula):
        return node("if", value.expr, "1", "0")
    if type(value) is float and value == math.e:
        return node("exp", "1")
    exact = rational(value)
    if exact.numerator.bit_length() + exact.denominator.bit_length() > 13_000:
        raise CannotFollow("a number has over 3,900 digits")
    return str(exact)


def formula_expr(value: object) -> Expr:
    """A value as a formula. As in Python, a symbolic number is true unless it is zero."""
    if isinstance(value, Symbolic):
        return value.expr if isinstance(value, Formula) else negate(node("=", value.expr, "0"))
    if not is_truth(value):
        raise CannotFollow(f"{excerpt(value)} is not a truth value")
    return TRUE if value else FALSE


def mentioned(value: Any, depth: int = 4) -> list[Expr]:
    """The terms and formulas in some plain containers, which may hold themselves."""
    if type(value) in (list, tuple, dict) and depth:
        parts = value.values() if type(value) is dict else value
        return [expr for member in parts for expr in mentioned(member, depth - 1)]
    return [value.expr] if isinstance(value, Symbolic) else []
