"""Evaluates statements for every n in one model, and draws expressions. It shares no kernel code.

A bound name is looked up in an environment, never substituted. `forall` and `exists` range over
POINTS, so a test that instantiates one must do so at one of them.
"""

import math
from fractions import Fraction as F
from functools import cache
from random import Random

POINTS = [F(-1), F(0), F(1, 2), F(1), F(2)]
NUMBERS = ["-1", "0", "0", "1", "1", "2", "3", "1/2", "-3/2", "5/2"]
BOUND = [
    "a",
    "b",
    "c",
    "i",
    "t",
    "f",
    "_0",
    "_1",
]  # They hide variables and the kernel's own names.
FOLDS = {"sum": sum, "product": math.prod, "max": max, "min": min}


class Undefined(Exception):
    pass


class TooLarge(Exception):
    pass


def arbitrary(seed):
    """Some function of any number of arguments."""
    return cache(lambda *point: Random(f"{seed} {[*map(str, point)]}").choice(POINTS))


def value(expr, names, functions, strict=False):
    """Where it is not defined: raises if `strict`, and otherwise takes an odd value."""

    def at(operand, **bound):
        return value(operand, names | bound, functions, strict)

    def outside():
        if strict:
            raise Undefined
        return F(7)

    match expr:
        case str() if expr.isidentifier():
            return names[expr](strict) if callable(names[expr]) else names[expr]
        case str():
            return F(expr)
        case ["and" | "or" as connective, *operands]:
            return (all if connective == "and" else any)(at(operand) for operand in operands)
        case ["if", test, a, b]:
            return at(a) if at(test) else at(b)
        case ["apply", name, *operands]:
            return functions[name](*map(at, operands))
        case ["forall" | "exists" as word, name, body]:
            return (all if word == "forall" else any)([at(body, **{name: x}) for x in POINTS])
        case ["sum" | "product" | "max" | "min" | "all" | "any" as word, name, low, high, body]:
            low, high = at(low), at(high)
            if high - low > 12:
                raise TooLarge
            values = [at(body, **{name: F(k)}) for k in range(math.ceil(low), math.ceil(high))]
            if word in ("max", "min") and (not values or (strict and low.denominator > 1)):
                return outside()
            return (
                F(FOLDS[word](values)) if word in FOLDS else {"all": all, "any": any}[word](values)
            )
    match [expr[0], *map(at, expr[1:])]:
        case ["+" | "*" as sign, *operands]:
            return F((sum if sign == "+" else math.prod)(operands))
        case ["/", a, b]:
            return a / b if b else a * outside()
        case [
            "sqrt" | "ln" as name,
            a,
        ]:  # No rule for every n knows more of them than their domains.
            return a + 1 if a > 0 or (a == 0 and name == "sqrt") else outside()
        case ["pow", a, b]:
            return a + b if a > 0 or (a == 0 and b >= 0) else outside()
        case ["exp", a]:
            return 1 + a * a
        case ["floor", a]:
            return F(math.floor(a))
        case ["not", a]:
            return not a
        case ["-" | "^" as sign, a, b]:
            return a - b if sign == "-" else a ** int(b)
        case [sign, a, b]:
            return {"<": a < b, "<=": a <= b, "=": a == b}[sign]


def solved(statement, names, functions):
    """The model, with the statement's definitions and a solution of its recursions."""
    names, functions = dict(names), dict(functions)

    def recursion(name, counter, parameters, initial, step):
        elsewhere = arbitrary(name)

        @cache
        def function(count, *arguments):
            if count > 12:
                raise TooLarge
            if count < 0 or count.denominator > 1:
                return elsewhere(count, *arguments)
            inside = names | dict(zip(parameters, arguments, strict=True))
            if count == 0:
                return value(initial, inside, functions)
            return value(step, inside | {counter: count - 1}, functions)

        return function

    for name, term in statement.get("definitions", []):
        names[name] = lambda strict, term=term: value(term, names, functions, strict)
    for counter, group in statement.get("recursions", []):
        for name, *equations in group:
            functions[name] = recursion(name, counter, *equations)
    return names, functions


def holds(statement, names, functions):
    """Whether the statement is defined and true in this model."""
    given, goal = ["and", *statement["hypotheses"]], statement["goal"]
    whole = ["or", ["not", given], goal] if statement["kind"] == "forall" else [*given, goal]
    try:
        return value(whole, *solved(statement, names, functions), strict=True)
    except Undefined:
        return False


def instance(written, names, functions):
    """The model that a witness, or the `at` of a `use`, describes."""

    def function(parameters, body):
        return lambda *at: value(body, names | dict(zip(parameters, at, strict=True)), functions)

    terms = {name: term for name, term in written.items() if not isinstance(term, dict)}
    return (
        {name: value(term, names, functions) for name, term in terms.items()},
        {name: function(**written[name]) for name in written.keys() - terms},
    )


class Draw:
    """Random expressions over some variables, and functions with their arities."""

    def __init__(self, random, functions):
        self.random, self.functions = random, functions

    def term(self, names, depth):
        choice = self.random.choice
        if depth <= 0:
            return choice(names) if names and self.random.random() < 0.7 else choice(NUMBERS)

        def terms(count):
            return [self.term(names, depth - choice([1, 1, 2])) for _ in range(count)]

        match choice(["+", "*", "-", "/", "^", "if", "one", "pow", *["apply", "fold"] * 3]):
            case "+" | "*" as sign:
                return [sign, *terms(choice([0, 1, 2, 2, 2, 3]))]
            case "^":
                return ["^", *terms(1), choice("012")]
            case "if":
                return ["if", self.formula(names, depth - 1), *terms(2)]
            case "fold":
                return self.binder(choice(list(FOLDS)), names, depth)
            case "apply" if self.functions:
                name = choice(list(self.functions))
                return ["apply", name, *terms(self.functions[name])]
            case "-" | "/" | "pow" as sign:
                return [sign, *terms(2)]
        return [choice(["floor", "floor", "sqrt", "ln"]), *terms(1)]

    def formula(self, names, depth):
        choice = self.random.choice
        match choice(["compare", "join", "not", "bind", "bind"]) if depth > 0 else "compare":
            case "join":
                members = [self.formula(names, depth - 1) for _ in range(choice([0, 1, 2, 2, 3]))]
                return [choice(["and", "or"]), *members]
            case "not":
                return ["not", self.formula(names, depth - 1)]
            case "bind":
                return self.binder(choice(["all", "any", "forall", "exists"]), names, depth)
        return [choice(["<", "<=", "="]), self.term(names, depth), self.term(names, depth - 1)]

    def binder(self, word, names, depth):
        name = self.random.choice(BOUND)
        ends = [] if word in ("forall", "exists") else [self.term(names, 0), self.term(names, 0)]
        body = self.term if word in FOLDS else self.formula
        return [word, name, *ends, body([*names, name, name], depth - 1)]

    def model(self, variables):
        names = {name: self.random.choice(POINTS) for name in variables}
        return names, {name: arbitrary(self.random.random()) for name in self.functions}

    def instance(self, variables, functions, names):
        written = {name: self.term(names, 1) for name in variables}
        for name, arity in functions.items():
            parameters = ["i", "t", "p"][:arity]
            body = self.term([*names, *parameters * 2], 2)
            written[name] = {"parameters": parameters, "body": body}
        return written

    def axiom(self, names):
        """A step by one of the rules that have no premise. It may declare the name c."""
        choice = self.random.choice
        quantified = self.binder(choice(["all", "any", "forall", "exists"]), names, 3)
        match rule := choice(
            ["instance", "witness", "induction", "unfold", "congruence", "integer"]
        ):
            case "instance":
                at = (
                    choice([*names, "0"])
                    if len(quantified) == 3
                    else self.term(names, choice([0, 1]))
                )
                return {"rule": rule, "formula": quantified, "at": at}
            case "witness":
                return {"rule": rule, "formula": quantified, "name": "c"}
            case "induction":
                return {"rule": rule, "formula": self.binder("all", names, 3), "name": "c"}
            case "unfold":
                expr = self.binder(choice([*FOLDS, "all", "any"]), names, 3)
                last = choice([["-", expr[3], "1"], ["floor", expr[3]], self.term(names, 0)])
                return {"rule": rule, "expression": expr, "last": last}
            case "integer":
                return {"rule": rule, "term": self.term(names, 2)}
        left = self.term(names, 2)
        while left[0] not in ("apply", "/", "pow", "sqrt", "ln", "floor", *FOLDS):
            left = self.term(names, 2)
        if left[0] in FOLDS:
            right = self.binder(left[0], names, 1)
            right[2:4] = choice([left[2:4], left[2:4], right[2:4]])
        else:
            kept = 1 + (left[0] == "apply")
            right = [*left[:kept], *(choice([a, self.term(names, 0)]) for a in left[kept:])]
        return {"rule": rule, "left": left, "right": right}
