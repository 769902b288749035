"""Symbolic numbers and truth values, with Python's operators."""

import numbers
import sys
from abc import ABCMeta
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.kernel.syntax import Expr, show

TRUE: Expr = ("and",)
FALSE: Expr = ("or",)

Number: TypeAlias = "Real | Formula | Fraction | int"
Truth: TypeAlias = "Formula | bool"

_ABSTRACT_TEST = ABCMeta.__instancecheck__.__code__
_ARITHMETIC = ("fractions", "gamecert.follow.")


class CannotFollow(InputError):
    """The code does something that has no exact symbolic meaning. Nothing is proved about it."""

    count = 0  # Lets the runner notice a refusal that the code under test has swallowed.

    def __init__(self, message: str) -> None:
        super().__init__(message)
        CannotFollow.count += 1


class _Symbolic:
    """Arithmetic and comparison. As in Python, a truth value counts as 0 or 1."""

    __slots__ = ("expr",)
    __array_ufunc__ = None  # NumPy scalars then defer to the reflected operators.

    def __init__(self, expr: Expr) -> None:
        self.expr = expr

    def __repr__(self) -> str:
        return show(self.expr)

    def __bool__(self) -> bool:
        from gamecert.follow.runner import decide

        return decide(formula_expr(self))

    def follow_branches(self, call: Callable[[], Any]) -> Any:
        """The hook of `gamecert.core.formula.formula`."""
        from gamecert.follow.runner import run

        return run(call)

    def __add__(self, other: Number) -> "Real":
        return _associative("+", "0", self, other)

    def __radd__(self, other: Number) -> "Real":
        return _associative("+", "0", other, self)

    def __mul__(self, other: Number) -> "Real":
        return _associative("*", "1", self, other)

    def __rmul__(self, other: Number) -> "Real":
        return _associative("*", "1", other, self)

    def __sub__(self, other: Number) -> "Real":
        left, right = term_expr(self), term_expr(other)
        return Real(left if right == "0" else ("-", left, right))

    def __rsub__(self, other: Number) -> "Real":
        return Real(("-", term_expr(other), term_expr(self)))

    def __truediv__(self, other: Number) -> "Real":
        return _quotient(self, other)

    def __rtruediv__(self, other: Number) -> "Real":
        return _quotient(other, self)

    def __floordiv__(self, other: Number) -> "Real":
        return (self / other).__floor__()

    def __rfloordiv__(self, other: Number) -> "Real":
        return (other / self).__floor__()

    def __mod__(self, other: Number) -> "Real":
        return self - (self // other) * other

    def __rmod__(self, other: Number) -> "Real":
        return other - (other // self) * self

    def __pow__(self, exponent: int) -> "Real":
        if not isinstance(exponent, numbers.Rational) or exponent.denominator != 1:
            raise CannotFollow(
                f"the exponent {excerpt(exponent)} is not an integer; use sqrt, exp and ln, "
                "or name the root with a hypothesis such as r**3 == x"
            )
        power = Real(("^", term_expr(self), str(abs(int(exponent)))))
        return power if exponent >= 0 else 1 / power

    def __rpow__(self, base: Number) -> NoReturn:
        raise CannotFollow(f"the exponent {excerpt(self)} is symbolic; write exp(x * ln(base))")

    def __neg__(self) -> "Real":
        return -1 * self

    def __pos__(self) -> "Real":
        return Real(term_expr(self))

    def __abs__(self) -> "Real":
        return Real(("if", (self < 0).expr, (-self).expr, term_expr(self)))

    def __floor__(self) -> "Real":
        return Real(("floor", term_expr(self)))

    def __ceil__(self) -> "Real":
        return -(-self).__floor__()

    def __lt__(self, other: Number) -> "Formula":
        return Formula(("<", term_expr(self), term_expr(other)))

    def __le__(self, other: Number) -> "Formula":
        return Formula(("<=", term_expr(self), term_expr(other)))

    def __gt__(self, other: Number) -> "Formula":
        return Formula(("<", term_expr(other), term_expr(self)))

    def __ge__(self, other: Number) -> "Formula":
        return Formula(("<=", term_expr(other), term_expr(self)))

    def __eq__(self, other: object) -> "Formula":  # type: ignore[override]
        if type(self) is Formula and isinstance(other, bool):
            return Formula(self.expr if other else negate(self.expr))
        return Formula(("=", term_expr(self), term_expr(other)))

    def __ne__(self, other: object) -> "Formula":  # type: ignore[override]
        return Formula(negate((self == other).expr))

    # Each of these would let Python decide something about a value that it does not know.

    def __hash__(self) -> NoReturn:
        raise CannotFollow("a symbolic value cannot be a key of a set or a dictionary")

    def __float__(self) -> NoReturn:
        raise CannotFollow(
            "a symbolic value was turned into a float; in place of math.sqrt, math.log and "
            "math.exp use sqrt, ln and exp from gamecert.claims"
        )

    def __index__(self) -> NoReturn:
        raise CannotFollow("a symbolic value was used as an integer, an index or a loop's length")

    def __round__(self, digits: int | None = None) -> NoReturn:
        raise CannotFollow("round() cannot be followed; use math.floor")

    def _no_meaning(self, *_: object) -> NoReturn:
        raise CannotFollow(
            "bitwise operators, divmod, trunc, numerators and denominators cannot be followed; "
            "`&`, `|` and `~` are for comparisons, which need brackets: (a < b) & (b < c)"
        )

    __xor__ = __rxor__ = __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _no_meaning
    __divmod__ = __rdivmod__ = __trunc__ = as_integer_ratio = limit_denominator = _no_meaning
    numerator = denominator = property(_no_meaning)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks for this. Only arithmetic may learn that this is no Fraction."""
        test = sys._getframe(1)
        if test.f_code is _ABSTRACT_TEST and issubclass(test.f_locals["cls"], numbers.Number):
            asker = sys._getframe(2)
            ours = asker.f_globals.get("__name__", "").startswith(_ARITHMETIC)
            if not ours or asker.f_code.co_name == "__new__":
                raise CannotFollow("a symbolic value's type was tested, or it was made a Fraction")
        return type(self)


class Real(_Symbolic):
    """A real number that is not known, or a term built from such numbers."""

    __slots__ = ()
    __and__ = __rand__ = __or__ = __ror__ = __invert__ = _Symbolic._no_meaning


class Formula(_Symbolic):
    """A truth value that is not known. Join formulas with `&`, `|` and `~`."""

    __slots__ = ()

    def __and__(self, other: Truth) -> "Formula":
        return _bitwise("and", self, other)

    def __rand__(self, other: Truth) -> "Formula":
        return _bitwise("and", other, self)

    def __or__(self, other: Truth) -> "Formula":
        return _bitwise("or", self, other)

    def __ror__(self, other: Truth) -> "Formula":
        return _bitwise("or", other, self)

    def __invert__(self) -> "Formula":
        return Inverted(negate(self.expr))


class Inverted(Formula):
    """Made with `~`. A statement may say that, but code may not act on it: `~True` is −2."""

    __slots__ = ()

    def refuse(self) -> NoReturn:
        raise CannotFollow("in Python ~True is -2, which is true; in code write `not` for `~`")

    __bool__ = refuse


def term_expr(value: object) -> Expr:
    """A value as a term of the kernel's language."""
    if isinstance(value, Real):
        return value.expr
    if isinstance(value, Inverted):
        value.refuse()
    if isinstance(value, Formula):
        return ("if", value.expr, "1", "0")
    if isinstance(value, numbers.Rational):
        return str(Fraction(int(value.numerator), int(value.denominator)))
    if isinstance(value, numbers.Real):
        raise CannotFollow(f"the float {value!r} is not exact; write a Fraction")
    raise CannotFollow(f"{excerpt(value)} is not a number")


def formula_expr(value: object) -> Expr:
    """A value as a formula. As in Python, a number is true unless it is zero."""
    return negate(("=", value.expr, "0")) if isinstance(value, Real) else _operand(value)


def _operand(value: object) -> Expr:
    if isinstance(value, Formula):
        return value.expr
    if isinstance(value, bool):
        return TRUE if value else FALSE
    raise CannotFollow(f"{excerpt(value)} is not a truth value")


def negate(formula: Expr) -> Expr:
    match formula:
        case ("not", operand):
            return operand
        case ("<", left, right):
            return ("<=", right, left)
        case ("<=", left, right):
            return ("<", right, left)
        case ("and",) | ("or",):
            return FALSE if formula == TRUE else TRUE
    return ("not", formula)


def connect(connective: str, operands: list[Expr]) -> Expr:
    """A flat conjunction or disjunction, in the same order, since the order guards divisions."""
    flat = [
        member
        for operand in operands
        for member in (operand[1:] if operand[0] == connective else [operand])
    ]
    return flat[0] if len(flat) == 1 else (connective, *flat)


def _bitwise(connective: str, left: Truth, right: Truth) -> Formula:
    kind = Inverted if Inverted in (type(left), type(right)) else Formula
    return kind(connect(connective, [_operand(left), _operand(right)]))


def _quotient(dividend: object, divisor: object) -> Real:
    from gamecert.follow.runner import computed

    return computed(Real(("/", term_expr(dividend), term_expr(divisor))))


def _associative(operator: str, neutral: str, left: object, right: object) -> Real:
    flat = [
        member
        for operand in (term_expr(left), term_expr(right))
        for member in (operand[1:] if operand[0] == operator else [operand])
        if member != neutral
    ]
    return Real((operator, *flat) if len(flat) > 1 else flat[0] if flat else neutral)
