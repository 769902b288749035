"""Splits an integer by its remainder, where a floor divides a polynomial in it by a number."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import floor, lcm

from gamecert.kernel.language import Bound, Language
from gamecert.kernel.polynomial import Polynomial, constant, product, symbol, total
from gamecert.prover.algebra import evaluate, polynomial_expr, symbols_of
from gamecert.prover.hints import Fact, Hint


def by_residues(
    language: Language, symbols: Sequence[int], model: Mapping[int, Fraction], bound: Bound
) -> Iterator[list[Hint]]:
    """With each integer written as d·k + r, such a floor is a polynomial in the k."""
    arguments = {
        s: language.term(language.symbols[s].expr[1], bound)[0]
        for s in symbols
        if language.symbols[s].kind == "floor"
    }
    integers = {s: symbol(s) for s in arguments}
    for s, argument in arguments.items():
        for x in symbols_of([argument]):
            if argument == symbol(x) and model.get(x, 0) == model.get(s, 0):
                integers[x] = symbol(s)

    def gap(integer: Polynomial) -> Fact:
        return Fact("floor_gap", (polynomial_expr(language, integer),))

    for s, argument in arguments.items():
        divisor, bases = (
            lcm(*(c.denominator for c in argument.terms.values())),
            symbols_of([argument]),
        )
        if divisor == 1 or not all(x in integers for x in bases):
            continue
        written = {}
        for x in bases:
            quotient = ("floor", ("/", language.symbols[x].expr, str(divisor)))
            multiple = constant(divisor) * language.term(quotient, bound)[0]
            if symbols_of([multiple])[0] not in arguments:
                yield [gap(integers[x] - multiple)]
            elif (remainder := evaluate(integers[x] - multiple, model)).denominator > 1:
                yield [gap(integers[x] - multiple - constant(floor(remainder)))]
            else:
                written[x] = multiple + constant(remainder)
        if len(written) == len(bases):
            summands = argument.terms.items()
            value = total(product([constant(c), *(written[x] for x in m)]) for m, c in summands)
            excess = symbol(s) - value + constant(value.terms.get((), Fraction(0)) % 1)
            if evaluate(excess, model):
                yield [gap(excess), gap(-excess)]
