"""Python's arithmetic, on exact reals.

Each value carries the types that it can have when the code runs on numbers. Python and NumPy
themselves say what type an operation gives, so `True + True` is 2 and `np.True_ + np.True_` is not.
"""

import functools
import math
import operator
from collections.abc import Callable
from fractions import Fraction
from itertools import product
from typing import Any

from gamecert.follow.binding import atoms, is_plainly_at_most
from gamecert.follow.expression import (
    FALSE,
    TRUE,
    UNDEFINED,
    Bound,
    associate,
    defined,
    either,
    is_total,
    negate,
    node,
)
from gamecert.follow.finite_values import by_cases, possible
from gamecert.follow.machine import Machine
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import (
    Float,
    Formula,
    Inverted,
    Real,
    Symbolic,
    Types,
    formula_expr,
    is_truth,
    rational,
    term_expr,
)
from gamecert.follow.values import is_finite, types_of
from gamecert.kernel.syntax import Expr

Operator = Callable[..., Any]

BITWISE = (operator.and_, operator.or_, operator.xor, operator.lshift, operator.rshift)
_DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)
_EXACT = (int, Fraction, bool)
_KINDS = {"bool": "b", "int": "i", "int64": "i", "float": "f", "float64": "f", "Fraction": "q"}


@functools.cache
def kinds(types: Types) -> frozenset[str]:
    """Truth value (b), integer (i), float (f) or Fraction (q)."""
    for one in types:
        if one.__name__ not in _KINDS or one.__module__ not in ("builtins", "fractions", "numpy"):
            raise CannotFollow(f"numbers of type {one.__name__} cannot be followed")
    return frozenset(_KINDS[one.__name__] for one in types)


def is_numpy(types: Types) -> bool:
    return any(one.__module__ == "numpy" for one in types)


def is_known(value: object) -> bool:
    return not isinstance(value, Symbolic) and not (type(value) is float and value == math.e)


def is_integer(value: object) -> bool:
    return isinstance(value, int) or kinds(types_of(value)) <= {"b", "i"}


@functools.cache
def _result_types(op: Operator, *operands: Types, exponent: Fraction | None = None) -> Types:
    for types in operands:
        kinds(types)
    try:
        samples = [[one(1) for one in types] for types in operands]
        if exponent is not None:
            samples[1] = [one(exponent) for one in operands[1]]
        result = frozenset(type(op(*sample)) for sample in product(*samples))
    except (TypeError, ValueError) as error:
        raise CannotFollow(f"this is an error on some numbers: {error}") from None
    kinds(result)
    return result


def typed(value: Any, types: Types) -> Any:
    """The same number, as one of these types."""
    kind = kinds(types)
    if kind == {"b"}:
        alone = len(types) == 1 and not isinstance(value, Symbolic)
        return next(iter(types))(value) if alone else Formula(formula_expr(value), types)
    if not is_finite(value):
        floats = [one for one in types if one.__name__ == "float64" or len(types) == 1]
        return floats[0](value) if floats else value
    if kind == {"i"} and is_numpy(types):
        values = possible(term_expr(value))
        if max(map(abs, values)) >= 2**63 if values else not _counts_turns(term_expr(value)):
            raise CannotFollow(
                "NumPy's 64-bit integers can overflow here; use dtype=float or int()"
            )
    if not is_known(value):
        return Real(term_expr(value), types)
    exact = value if type(value) is Fraction else rational(value)
    if "f" in kind:
        return Float.of(exact, types)
    if len(types) > 1:
        return Real(term_expr(exact), types)
    return exact if kind == {"q"} else next(iter(types))(exact.numerator)


def _counts_turns(term: Expr) -> bool:
    """Whether it is near an index, or a count of turns. No loop that ends takes that to 2⁶³."""
    return all(abs(weight) <= 1000 and _is_small(atom) for atom, weight in atoms(term))


def _is_small(atom: Expr) -> bool:
    if type(atom) is Bound:
        values = None if atom.high is None else possible(atom.low)
    else:
        values = possible(atom[-1] if atom[0] == "sum" else atom)
    return values is not None and max(map(abs, values)) <= 1000


def arithmetic(m: Machine, op: Operator, a: Any, b: Any) -> Any:
    exact = type(a) in _EXACT and type(b) in _EXACT and op is not operator.pow
    if exact and (op is not operator.truediv or Fraction in (type(a), type(b))):
        return m.natively(op, a, b)
    if op in BITWISE:
        return _bitwise(m, op, a, b)
    if not (is_finite(a) and is_finite(b)):
        return _with_infinity(m, op, a, b)
    if is_known(a) and is_known(b):
        m.rounded |= any(isinstance(n, float) and rational(n) != float(n) for n in (a, b))
    if op is operator.pow:
        return _power(m, a, b)
    a, b = (int(n) if isinstance(n, int) and type(n) is not bool else n for n in (a, b))
    types = _result_types(op, types_of(a), types_of(b))
    if "b" in kinds(types):  # NumPy adds and multiplies its booleans as `or` and `and`.
        if kinds(types) != {"b"}:
            raise CannotFollow(
                "these may be NumPy's booleans, for which True + True is True; use int()"
            )
        return _bitwise(m, operator.or_ if op is operator.add else operator.and_, a, b)
    if op in _DIVISIONS:
        domain = formula_expr(compare(operator.ne, b, 0))
        error = ZeroDivisionError("division by zero")
        quotient = None if domain is TRUE else node("/", term_expr(a), term_expr(b))
        return partial(m, types, domain, error, lambda: op(*_operands(a, b)), quotient, (a, b))
    return typed(op(*_operands(a, b)), types)


def _operands(a: Any, b: Any) -> tuple[Any, Any]:
    if is_known(a) and is_known(b):
        return rational(a), rational(b)
    return Real(term_expr(a)), Real(term_expr(b))


def partial(
    m: Machine,
    types: Types,
    domain: Expr,
    error: Exception,
    compute: Callable[[], Any],
    core: Expr = None,
    operands: tuple[Any, ...] = (),
) -> Any:
    """Outside the domain Python raises the error, and NumPy gives something that is no number.

    `core` is the subterm that is undefined there, if that is not the whole value.
    """
    lenient = is_numpy(types)
    if domain is FALSE and not lenient:
        m.throw(error)
    if lenient:
        m.require_quiet_numpy()
        value = Real(UNDEFINED) if domain is FALSE else compute()
        may_raise = m.handlers or m.takes_fractions or (operands and _may_be_plain(*operands))
        if may_raise and not all(one.__module__ == "numpy" for one in types):
            m.require(term_expr(value))
        return typed(value, types)
    if m.handlers:
        return m.branch(domain, lambda: typed(compute(), types), lambda: m.throw(error))
    value = compute()
    if domain is not TRUE:
        m.require(core or term_expr(value))
    return typed(value, types)


def _may_be_plain(*numbers: Any) -> bool:
    """Whether each may be Python's own number, as `sum` of an empty array is."""
    return all(not is_numpy(t) or t & {bool, int, float} for t in map(types_of, numbers))


def _power(m: Machine, base: Any, exponent: Any) -> Any:
    if isinstance(exponent, Symbolic) and is_integer(exponent) and possible(term_expr(exponent)):
        return concretely(m, exponent, lambda whole: _power(m, base, whole))
    if (
        isinstance(exponent, Real)
        and is_integer(exponent)
        and is_plainly_at_most("0", exponent.expr)
    ):
        types = _result_types(operator.pow, types_of(base), types_of(exponent))
        if not (type(base) is float and base == math.e):
            return typed(Real(node("power", term_expr(base), exponent.expr)), types)
    power = rational(exponent) if is_known(exponent) else None
    whole = power is not None and power.denominator == 1
    sample = Fraction(1, 2) if not whole else Fraction(-1 if power and power < 0 else 1)
    types = _result_types(operator.pow, types_of(base), types_of(exponent), exponent=sample)
    if power is None:
        types |= _result_types(operator.pow, types_of(base), types_of(exponent), exponent=-1)
    if type(base) is float and base == math.e:
        return typed(Real(node("exp", term_expr(exponent))), types)
    operands = base, exponent
    root = exact_root(base, power.denominator) if power is not None and is_known(base) else None
    if power is not None and root is not None:
        if abs(power.numerator) * max(n.bit_length() for n in root.as_integer_ratio()) > 10**7:
            raise CannotFollow("a power has over three million digits")
        domain = FALSE if root == 0 and power < 0 else TRUE
        error = ZeroDivisionError("0 cannot be raised to a negative power")
        return partial(m, types, domain, error, lambda: root**power.numerator, None, operands)
    value = Real(term_expr(base)) ** (Real(term_expr(exponent)) if power is None else power)
    if not whole:  # A negative base gives a complex number, which no handler catches.
        raises = FloatingPointError in m.alarms or _may_be_plain(*operands)
        if raises or not is_numpy(types):
            m.require(value.expr)
        return typed(value, types)
    nonzero = TRUE if power is not None and power >= 0 else formula_expr(Real(term_expr(base)))
    error = ZeroDivisionError("division by zero")
    return partial(m, types, nonzero, error, lambda: value, None, operands)


def exact_root(value: Any, degree: int) -> Fraction | None:
    """The rational root of a known number, if it has one."""
    exact = rational(value)
    if degree == 1 or exact in (0, 1):
        return exact
    if exact > 0 and degree <= 64 and max(exact.as_integer_ratio()) < 2**1000:
        near = (
            math.isqrt(n) if degree == 2 else round(n ** (1 / degree))
            for n in exact.as_integer_ratio()
        )
        if (root := Fraction(*near)) ** degree == exact:
            return root
    return None


def _bitwise(m: Machine, op: Operator, a: Any, b: Any) -> Any:
    if is_truth(a) and is_truth(b) and op in BITWISE[:3]:
        types = _result_types(op, types_of(a), types_of(b))
        if is_known(a) and is_known(b):
            return op(a, b)
        left, right = formula_expr(a), formula_expr(b)
        kind = Inverted if Inverted in (type(a), type(b)) else Formula
        if op is operator.xor:
            return kind(either(left, negate(right), right), types)
        return kind(associate("and" if op is operator.and_ else "or", [left, right]), types)
    if not (is_integer(a) and is_integer(b)):
        raise CannotFollow("`&` and `|` join comparisons, which need brackets: (a < b) & (b < c)")

    def known(left: Any, right: Any) -> Any:
        if isinstance(left, int) and isinstance(right, int):
            return m.natively(op, left, right)
        types = _result_types(op, types_of(left), types_of(right))
        return typed(m.natively(op, int(left), int(right)), types)

    return concretely(m, a, lambda left: concretely(m, b, lambda right: known(left, right)))


def _with_infinity(m: Machine, op: Operator, a: Any, b: Any) -> Any:
    symbolic = [value for value in (a, b) if isinstance(value, Symbolic)]
    if symbolic and not (op in (operator.add, operator.sub) and is_total(symbolic[0].expr)):
        raise CannotFollow("infinity may only be compared with a symbolic value, or added to one")
    if op is operator.pow and a == -math.inf and not is_integer(b):
        raise CannotFollow("Python and NumPy differ on such a power of minus infinity")
    for value in symbolic:
        m.require(value.expr)
    result = m.natively(op, *(0 if isinstance(value, Symbolic) else value for value in (a, b)))
    if result != result:
        raise CannotFollow("nan is not a real number")
    return result


def compare(op: Operator, a: Any, b: Any) -> Any:
    if type(a) in _EXACT and type(b) in _EXACT:
        return op(a, b)
    a, b = (int(n) if isinstance(n, int) and type(n) is not bool else n for n in (a, b))
    types = _result_types(op, types_of(a), types_of(b))
    if is_finite(a) and is_finite(b):
        truth = op(*_operands(a, b))
    else:
        if any(not is_finite(value) and math.isnan(value) for value in (a, b)):
            raise CannotFollow("nan is not a real number")
        truth = op(*(0 if is_finite(value) else float(value) for value in (a, b)))
        for value in (a, b):
            if isinstance(value, Symbolic) and not is_total(value.expr):
                truth = Formula(defined(value.expr) if truth else negate(defined(value.expr)))
    if isinstance(truth, Formula):
        return Formula(by_cases(truth.expr), types)
    return next(iter(types))(truth) if len(types) == 1 else Formula(formula_expr(truth), types)


def unary(m: Machine, op: Operator, a: Any) -> Any:
    """Minus, plus, `abs` and `~`."""
    if op is operator.invert and is_truth(a):
        negation = negate(formula_expr(a))
        if bool in types_of(a):
            return Inverted(negation, types_of(a))
        return ~a if is_known(a) else Formula(negation, a.types)
    if type(a) in _EXACT or not is_finite(a):
        return m.natively(op, a)
    if op is operator.invert:
        if not is_integer(a):
            raise CannotFollow("`~` negates a comparison, which needs brackets: ~(a < b)")
        return arithmetic(m, operator.sub, -1, a)
    types = _result_types(op, types_of(a))
    if "b" in kinds(types):
        return typed(a, types)
    return typed(op(rational(a) if is_known(a) else Real(term_expr(a))), types)


def concretely(m: Machine, value: Any, then: Callable[[Any], Any], size: int | None = None) -> Any:
    """`then` of each value that a number can take. An index into `size` things has few."""

    def one(number: Any) -> Any:
        if not isinstance(number, Symbolic):
            return then(number)
        term = term_expr(number)
        values, otherwise = possible(term), None
        if values is None and size is not None and is_integer(number):
            values = frozenset(map(Fraction, range(-size, size)))
            otherwise = functools.partial(m.throw, IndexError("index out of range"))
        if values is None:
            raise CannotFollow(
                "a value that depends on the variables is used as a key, an index or a count"
            )
        types = _one_type(number.types)
        options: list[tuple[Expr, Callable[[], Any]]] = [
            (
                by_cases(node("=", term, str(v))),
                lambda v=v: then(typed(v == 1 if kinds(types) == {"b"} else v, types)),  # type: ignore[misc]
            )
            for v in sorted(values)
        ]
        options += [(TRUE, otherwise)] if otherwise else []
        if not otherwise and not is_numpy(types):
            m.require(term)
        return m.cases(options, lambda arm: arm())

    return m.split(value, one)


def _one_type(types: Types) -> Types:
    """As a key or an index, equal numbers of any type are the same."""
    if len(types) == 1 or "f" in kinds(types):
        return types
    return frozenset({Fraction if "q" in kinds(types) else bool if kinds(types) == {"b"} else int})
