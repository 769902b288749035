"""What an expression of a problem means, from the specification of certificates for every n."""

import math
import operator
from fractions import Fraction
from functools import cache

_STRICT = {
    "+": lambda *terms: sum(terms),
    "*": lambda *terms: math.prod(terms),
    "-": operator.sub,
    "/": lambda a, b: Fraction(a) / Fraction(b),
    "^": lambda a, n: a ** int(n),
    "pow": lambda a, n: a ** int(n),
    "floor": math.floor,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "not": operator.not_,
}
_FOLDS = {"sum": sum, "product": math.prod, "max": max, "min": min, "all": all, "any": any}


class Undefined(Exception):
    pass


def meaning(problem, expr, point, functions):
    """Raises `Undefined`, but for inside a recursion, where that is a fixed value."""
    named = dict(problem.definitions)
    equations = {f: (t, *rest) for t, group in problem.recursions for f, *rest in group}

    @cache
    def recursive(name, turns, *arguments):
        counter, parameters, initial, step = equations[name]
        assert turns >= 0
        scope = {**point, **dict(zip(parameters, arguments, strict=True)), counter: turns - 1}
        return of(step if turns else initial, scope, total=True)

    @cache
    def definition(name, total):
        return of(named[name], point, total)

    def of(expr, scope, total=False):
        def each(operands):
            return (of(operand, scope, total) for operand in operands)

        match expr:
            case str() if expr in named:
                return definition(expr, total)
            case str():
                return scope[expr] if expr.isidentifier() else Fraction(expr)
            case ("if", test, a, b):
                return of(a if of(test, scope, total) else b, scope, total)
            case ("and" | "or" as connective, *operands):
                return (all if connective == "and" else any)(each(operands))
            case ("apply", name, *operands):
                return (
                    recursive(name, *each(operands))
                    if name in equations
                    else functions[name](*each(operands))
                )
            case (fold, index, low, high, body) if fold in _FOLDS:
                indices = range(*map(int, each([low, high])))
                function, values = (
                    _FOLDS[fold],
                    [[of(body, scope | {index: i}, total) for i in indices]],
                )
            case (name, *operands):
                function, values = _STRICT[name], list(each(operands))
        try:
            return function(*values)
        except (ZeroDivisionError, ValueError):
            if total:
                return 7
            raise Undefined from None

    return of(expr, point)
