"""Writes the kernel's `integrate` step for a plan, with a proof of each thing that it asks."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from gamecert.kernel.derivatives import Function
from gamecert.kernel.language import Bound, Language
from gamecert.kernel.syntax import Expr
from gamecert.prover.rows import Step

Refute = Callable[[Sequence[int], Bound], list[Step]]


class Integrated(NamedTuple):
    step: Step
    gives: int


def integrate(
    language: Language,
    bound: Bound,
    integral: Expr,
    cuts: list[Expr],
    pieces: list[dict[str, Expr]],
    refute: Refute,
) -> Integrated:
    _, name, lower, upper, body = integral
    ends, inside, all_of = [lower, *cuts, upper], (*bound, name), language.logic.all_of

    def throughout(order: str, a: Expr, b: Expr, truth: int) -> list[Step]:
        between = [language.formula((order, *pair), inside)[0] for pair in ((a, name), (name, b))]
        return refute([*between, -truth], inside)

    ascending = language.formula(("and", *(("<=", a, b) for a, b in pairwise(ends))), bound)[0]
    order, proved, areas = refute([-ascending], bound), [], []
    for (a, b), piece in zip(pairwise(ends), pieces, strict=True):
        if "primitive" in piece:
            f, g = Function(name, piece["primitive"]), Function(name, piece["slope"])
            continuous = language.formula(("and", f.continuous, g.continuous), inside)[0]
            piece = piece | {"continuous": throughout("<=", a, b, continuous)}
            agrees: Expr = (
                "and",
                f.differentiable,
                ("=", g.term, f.derivative),
                ("=", g.term, body),
            )
            areas.append(("-", f.at(b), f.at(a)))
        else:
            powers = list(enumerate(piece["antiderivative"]))
            slope = ("+", *(("*", str(k), c, ("^", name, str(k - 1))) for k, c in powers[1:]))
            agrees = ("=", slope, body)
            areas += [("*", c, ("-", ("^", b, str(k)), ("^", a, str(k)))) for k, c in powers]
        whole = all_of((language.term(body, inside)[1], language.formula(agrees, inside)[0]))
        proved.append(piece | {"proof": throughout("<", a, b, whole)})
    step = {"rule": "integrate", "integral": integral, "cuts": cuts, "order": order}
    equation = language.formula(("=", ("+", *areas), integral), bound)[0]
    exists = language.integral(integral, bound)[1]
    return Integrated(step | {"pieces": proved}, all_of((exists, equation)))
