"""What a statement means at a point, from the specification and with none of the kernel's code.

Rationals are FLINT's. Roots, logarithms and exponentials are balls of 300 bits, and a ball that
holds zero counts as zero.
"""

import operator
from fractions import Fraction
from math import prod

from flint import arb, ctx, fmpq

GRID = [Fraction(n, d) for d in (1, 2, 3) for n in range(-2 * d, 2 * d + 1)]
"""Coarse, so that ties, ends and zero divisors are met often."""

_RELATIONS = {"<": operator.lt, "<=": operator.le, "=": operator.eq}


class Undefined(Exception):
    pass


class Unsure(Exception):
    """The quadrature was not exact, or a floor was too close to call."""


def evaluate(expr, point):
    """A truth value, a Fraction or a ball; None where the expression is not defined."""
    with ctx.workprec(300):
        try:
            found = _value(expr, _point(point))
        except Undefined:
            return None
    return Fraction(int(found.p), int(found.q)) if isinstance(found, fmpq) else found


def true_at(statement, point):
    given = ["and", *statement["hypotheses"]]
    whole = ["or", ["not", given]] if statement["kind"] == "forall" else ["and", given]
    return evaluate([*whole, statement["goal"]], point) is True


def confirm(certificate, random, points=25):
    """Fail unless the statement of an accepted certificate is true where it is tried."""
    statement, proof = certificate["statement"], certificate["proof"]
    if statement["kind"] == "all":
        for part, its_proof in zip(statement["parts"], proof, strict=True):
            confirm({"statement": part, "proof": its_proof}, random, points)
        return
    for _ in range(1 if statement["kind"] == "exists" else points):
        point = {name: random.choice(GRID) for name in statement["variables"]}
        point = proof["witness"] if statement["kind"] == "exists" else point
        try:
            assert true_at(statement, point), (certificate, point)
        except Unsure:
            continue


def _point(witness):
    """Numbers, or the pairs of format 2. A root is found by bisection."""
    point = {}
    for name, value in dict(witness).items():
        if not isinstance(value, dict):
            point[name] = _value(value, point) if isinstance(witness, list) else _exact(value)
            continue
        low, high = map(_exact, value["between"])
        for _ in range(120):
            middle = low + (high - low) * fmpq(50, 101)
            below = _sign(_value(value["root"], point | {name: middle})) < 0
            low, high = (middle, high) if below else (low, middle)
        point[name] = arb(low).union(arb(high))
    return point


def _exact(number):
    return fmpq(*Fraction(number).as_integer_ratio())


def _sign(x):
    return (x > 0) - (x < 0)


def _value(expr, point):
    if isinstance(expr, str):
        return point[expr] if expr.isidentifier() else _exact(expr)
    head, *operands = expr
    lazily = (_value(operand, point) for operand in operands)
    match head:
        case "and":
            return all(lazily)
        case "or":
            return any(lazily)
        case "if":
            return _value(operands[1 if next(lazily) else 2], point)
        case "integral":
            return _integral(*operands, point)
    match head, *lazily:
        case "not", a:
            return not a
        case "<" | "<=" | "=", a, b:
            return _RELATIONS[head](_sign(a - b), 0)
        case "+", *values:
            return sum(values, fmpq(0))
        case "*", *values:
            return prod(values, start=fmpq(1))
        case "-", a, b:
            return a - b
        case "^", a, n:
            return prod([a] * int(n), start=fmpq(1))
        case "/", a, b if _sign(b):
            return a / b
        case "sqrt", a if _sign(a) >= 0:
            return arb(a).sqrt() if _sign(a) else fmpq(0)
        case "ln", a if _sign(a) > 0:
            return arb(a).log()
        case "pow", a, b if _sign(a) > 0:
            return arb(a) ** arb(b)
        case "pow", a, b if not _sign(a) and _sign(b) >= 0:
            return fmpq(1 - _sign(b))
        case "exp", a:
            return arb(a).exp()
        case "floor", a:
            whole = a.floor() if isinstance(a, fmpq) else a.floor().unique_fmpz()
            if whole is None:
                raise Unsure
            return fmpq(whole)
    raise Undefined


def _integral(name, lower, upper, body, point):
    """Milne's rule, which is exact for a cubic between multiples of 1/6, on two meshes."""
    a, b = _value(lower, point), _value(upper, point)
    if not isinstance(b - a, fmpq):
        raise Unsure
    if a > b:
        raise Undefined
    cells, answers = int((6 * (b - a)).p), []
    for count in (cells, 2 * cells) if cells else ():
        step = (b - a) / (4 * count)
        weights = [(k, (2, -1, 2)[k % 4 - 1]) for k in range(4 * count) if k % 4]
        heights = []
        for k, weight in weights:
            try:
                heights.append(weight * _value(body, point | {name: a + k * step}))
            except Undefined:
                continue
        if len(weights) - len(heights) > 2:
            raise Undefined
        if len(heights) < len(weights):
            raise Unsure
        answers.append(sum(heights) * 4 * step / 3)
    if answers and _sign(answers[0] - answers[1]):
        raise Unsure
    return answers[0] if answers else fmpq(0)
