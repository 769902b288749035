"""Conversions between kinds of number, and the modules `math` and `statistics`."""

import math
import operator
import statistics
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any

from gamecert.follow import native, objects, scalars, spans
from gamecert.follow.attributes import NUMBER_METHODS
from gamecert.follow.binding import at_most, both
from gamecert.follow.enclosure import known_floor
from gamecert.follow.expression import TRUE, defined, is_sure, node
from gamecert.follow.finite_values import possible
from gamecert.follow.iteration import listed
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.scalars import concretely, exact_root, is_integer, is_known, typed
from gamecert.follow.term import (
    FLOAT,
    INT,
    Formula,
    Real,
    Types,
    formula_expr,
    is_number,
    rational,
    term_expr,
)
from gamecert.follow.values import is_finite, types_of


def _of_number(function: Any, method: str = "") -> Callable[[Callable[..., Any]], Any]:
    """On anything but a finite number, the function calls a special method or runs natively."""

    def register(model: Callable[..., Any]) -> Callable[..., Any]:
        @primitive(function)
        def dispatch(m: Machine, value: Any = 0, /, *others: Any, **named: Any) -> Any:
            def one(x: Any) -> Any:
                if is_finite(x) and named and function is not round:
                    m.throw(TypeError(f"{function.__name__}() takes no keyword arguments"))
                if is_finite(x):
                    return model(m, x, *others, **named)
                if getattr(x, "shape", None) == ():
                    return one(objects.item(m, x, ()))
                if method and hasattr(objects.lookup(type(x), method), "__code__"):
                    return objects.special(m, x, method, *others)
                return native.call(m, function, (x, *others), named)

            return m.split(value, one)

        return model

    return register


@_of_number(float, "__float__")
def _float(m: Machine, x: Any) -> Any:
    return typed(x, FLOAT)


@_of_number(math.floor, "__floor__")
def _floor(m: Machine, x: Any) -> Any:
    if is_known(x):
        return math.floor(rational(x))
    if is_integer(x):
        return typed(x, INT)
    whole = known_floor(term_expr(x)) if scalars.kinds(types_of(x)) == {"f"} else None
    if whole is not None:
        return whole
    m.require(term_expr(x))  # Python raises an error on NumPy's nan.
    return Real(term_expr(x)).__floor__()


@_of_number(math.ceil, "__ceil__")
def _ceil(m: Machine, x: Any) -> Any:
    if is_integer(x):
        return typed(x, INT)
    return scalars.unary(m, operator.neg, _floor(m, scalars.unary(m, operator.neg, x)))


@_of_number(math.trunc, "__trunc__")
@_of_number(int, "__int__")
def _int(m: Machine, x: Any) -> Any:
    if is_known(x) or is_integer(x):
        return math.trunc(rational(x)) if is_known(x) else typed(x, INT)
    return m.call(_toward_zero, x)


def _toward_zero(x: Any) -> Any:
    return math.ceil(x) if x < 0 else math.floor(x)


@_of_number(round, "__round__")
def _round(m: Machine, x: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        closed = not is_known(x) and scalars.kinds(types_of(x)) == {"f"}
        if closed and (whole := known_floor((Real(term_expr(x)) + 0.5).expr)) is not None:
            return whole
        return m.call(_half_to_even, x) if not is_integer(x) else _int(m, x)

    def at(places: int) -> Any:
        scale = Fraction(10) ** places
        whole = m.call(_half_to_even, objects.binary(m, operator.mul, x, scale))
        types = frozenset(int if one is bool else one for one in types_of(x))
        return typed(objects.binary(m, operator.truediv, whole, scale), types)

    return concretely(m, ndigits, at)


def _half_to_even(x: Any) -> Any:
    up = math.floor(x + Fraction(1, 2))
    return up - 1 if up == x + Fraction(1, 2) and up % 2 == 1 else up


@primitive(Fraction)
def _fraction(m: Machine, numerator: Any = 0, denominator: Any = None) -> Any:
    def made(top: Any, bottom: Any) -> Any:
        if isinstance(top, float) and is_finite(top) and Fraction(top) != rational(top):
            raise CannotFollow(
                f'Fraction({top}) keeps a float\'s rounding; write Fraction("{top}")'
            )
        if native.is_known([top, bottom]) and is_known(top):
            return m.natively(Fraction, top, bottom)
        if not is_finite(top) or not (bottom is None or is_finite(bottom)):
            raise CannotFollow("this Fraction cannot be followed")
        if scalars.is_numpy(types_of(top)):
            m.require(term_expr(top))  # Python raises an error on NumPy's nan.
        exact = typed(top, frozenset({Fraction}))
        if bottom is None:
            return exact
        if any(scalars.kinds(types_of(n)) == {"f"} for n in (top, bottom)):
            m.throw(TypeError("both arguments of Fraction must be rational"))
        bottom = typed(bottom, frozenset({Fraction}))
        return objects.binary(m, operator.truediv, exact, bottom)

    return objects.both(m, numerator, denominator, made)


def real_function(m: Machine, name: str, x: Any, types: Types = FLOAT) -> Any:
    """`sqrt`, `ln` or `exp`. Where it is rational, the value is known."""
    domain = TRUE
    if name != "exp":
        domain = formula_expr(scalars.compare(operator.ge if name == "sqrt" else operator.gt, x, 0))

    def value() -> Any:
        term = term_expr(x)
        if name == "sqrt" and is_known(x) and (root := exact_root(x, 2)) is not None:
            return root
        known = {("ln", "1"): 0, ("exp", "0"): 1, ("ln", ("exp", "1")): 1}
        return known.get((name, term), Real(node(name, term)))

    if type(x) is float and x == math.e:
        domain = TRUE
    return scalars.partial(m, types, domain, ValueError("math domain error"), value)


_of_number(math.sqrt)(lambda m, x: real_function(m, "sqrt", x))
_of_number(math.exp)(lambda m, x: real_function(m, "exp", x))


@_of_number(math.log)
def logarithm(m: Machine, x: Any, base: Any = None, types: Types = FLOAT) -> Any:
    if base is None:
        return real_function(m, "ln", x, types)
    if is_known(x) and is_finite(base) and is_known(base) and min(x, base) > 0 and base != 1:
        power = round(math.log(x, base))
        if abs(power) < 10_000 and rational(base) ** power == rational(x):
            m.rounded = True
            return typed(power, types)
    ends = real_function(m, "ln", x, types), m.call(math.log, base)
    return objects.binary(m, operator.truediv, *ends)


_of_number(math.log2)(lambda m, x: logarithm(m, x, 2))
_of_number(math.log10)(lambda m, x: logarithm(m, x, 10))


@_of_number(math.isfinite)
def _is_finite(m: Machine, x: Any) -> Any:
    """It is undefined on NumPy's nan and infinity, and so is all that a test of it decides."""
    m.require(term := term_expr(x))
    if is_sure(term):
        return True
    m.doubt(defined(term))
    return Formula(defined(term))


_of_number(math.isnan)(lambda m, x: objects.falsehood(m, _is_finite(m, x)))
_of_number(math.isinf)(lambda m, x: objects.falsehood(m, _is_finite(m, x)))


@equivalent(math.pow)
def _pow(x: Any, y: Any, /) -> Any:
    if (x == 0 and y < 0) or (x < 0 and y != math.floor(y)):
        raise ValueError("math domain error")
    return float(float(x) ** y)


@equivalent(math.prod)
def _prod(iterable: Any, /, *, start: Any = 1) -> Any:
    for member in iterable:
        start = start * member
    return start


@equivalent(math.isclose)
def _isclose(a: Any, b: Any, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError("tolerances must be non-negative")
    if math.isinf(a) or math.isinf(b):
        return bool(a == b)
    return bool(abs(a - b) <= max(rel_tol * max(abs(a), abs(b)), abs_tol))


equivalent(math.fabs)(lambda x: abs(float(x)))
equivalent(math.fsum)(lambda iterable: sum((float(x) for x in iterable), 0.0))
equivalent(math.log1p)(lambda x: math.log(1 + x))
equivalent(math.expm1)(lambda x: math.exp(x) - 1)
equivalent(math.exp2)(lambda x: float(2.0**x))
equivalent(math.cbrt)(lambda x: float(x) ** (1 / 3) if x >= 0 else -(float(-x) ** (1 / 3)))
equivalent(math.cosh)(lambda x: (math.exp(x) + math.exp(-x)) / 2)
equivalent(math.sinh)(lambda x: (math.exp(x) - math.exp(-x)) / 2)
equivalent(math.tanh)(lambda x: math.sinh(x) / math.cosh(x))
equivalent(math.hypot)(lambda *sides: math.sqrt(sum(side**2 for side in sides)))
equivalent(math.dist)(lambda p, q: math.hypot(*[a - b for a, b in zip(p, q, strict=True)]))


def _falling(n: int, k: int | None = None) -> int:
    """A factor is 0 if k > n."""
    return math.factorial(n) if k is None else math.prod(n - j for j in range(k))


_PRODUCTS: dict[Any, Any] = {
    math.factorial: lambda n: math.prod(range(1, n + 1)),
    math.perm: _falling,
    math.comb: lambda n, k: math.prod(Fraction(n - j) / (j + 1) for j in range(k)),
}


def _on_integers(function: Any) -> None:
    @primitive(function)
    def model(m: Machine, *arguments: Any) -> Any:
        if function in _PRODUCTS and any(
            isinstance(x, Real) and not possible(x.expr) for x in arguments
        ):
            whole = [Real(spans.whole(m, x), INT) if isinstance(x, Real) else x for x in arguments]
            natural = reduce(both, (at_most("0", spans.whole(m, x)) for x in whole))
            negative = ValueError(f"{function.__name__}() takes no negative number")
            m.branch(natural, lambda: None, lambda: m.throw(negative))
            return typed(m.call(_PRODUCTS[function], *whole), INT)

        def known(done: list[Any]) -> Any:
            if len(done) == len(arguments):
                return m.natively(function, *done)
            return concretely(m, arguments[len(done)], lambda value: known([*done, value]))

        return known([])


for _function in (math.comb, math.perm, math.factorial, math.gcd, math.lcm, math.isqrt):
    _on_integers(_function)


def _mean(data: Any) -> Any:
    values = list(data)
    if not values:
        raise statistics.StatisticsError("mean requires at least one data point")
    return sum(values) / len(values)


equivalent(statistics.fmean)(lambda data: float(_mean(data)))


@primitive(statistics.mean)
def _exact_mean(m: Machine, data: Any) -> Any:
    values = listed(m, data)
    numbers = filter(is_number, spans.leaves(values))
    if any(scalars.is_numpy(types_of(x)) and is_integer(x) for x in numbers):
        raise CannotFollow("statistics.mean rounds NumPy's integers; use np.mean")
    mean = m.call(_mean, values)  # Of integers, it is an integer if it is whole.
    whole = all(is_number(x) and is_integer(x) for x in spans.leaves(values))
    return typed(mean, types_of(mean) | INT) if whole else mean


def _variance(data: Any, lost: int) -> Any:
    """`lost` is how many degrees of freedom the mean takes."""
    values = list(data)
    if len(values) <= lost:
        raise statistics.StatisticsError("too few data points for a variance")
    mean = statistics.mean(values)
    return sum([(x - mean) ** 2 for x in values]) / (len(values) - lost)


equivalent(statistics.stdev)(lambda data: math.sqrt(_variance(data, 1)))
equivalent(statistics.pstdev)(lambda data: math.sqrt(_variance(data, 0)))


@equivalent(statistics.median)
def _median(data: Any) -> Any:
    values = sorted(data)
    if not values:
        raise statistics.StatisticsError("no median for empty data")
    middle = len(values) // 2
    return values[middle] if len(values) % 2 else (values[middle - 1] + values[middle]) / 2


NUMBER_METHODS["is_integer"] = lambda x: bool(x == math.floor(x))
