"""A distribution's tables as LaTeX. It needs the amsmath package."""

import unicodedata
from collections.abc import Sequence
from fractions import Fraction

from algorithms.trade.cells import Interval
from algorithms.trade.distribution import SIGNALS
from algorithms.trade.polynomial import Polynomial
from algorithms.trade.regions import Box, Table

_GREEK = {
    name: name
    for name in "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"  # noqa: SIM905
    " upsilon phi chi psi omega".split()
} | {"eps": "varepsilon", "epsilon": "varepsilon", "lamda": "lambda"}


def latex_table(table: Table) -> str:
    """Expected GFT as cases, and then the law of two-bit feedback as an array."""
    cases = [
        row
        for region in table.gft
        if region.value != 0
        for row in _rows([region.value], region.boxes, r"\text{if } ", r"\text{or } ")
    ]
    if any(region.value == 0 for region in table.gft):
        cases.append(r"0 & \text{otherwise}" if cases else r"0 & \text{everywhere}")
    signals = " & ".join(rf"\Pr[{int(seller)}, {int(buyer)}]" for seller, buyer in SIGNALS)
    laws = [row for region in table.feedback for row in _rows(region.value, region.boxes)]
    return "\n".join(
        [
            r"% Expected gain from trade, for 0 <= p <= q <= 1",
            r"\[ \mathrm{E}[\mathrm{GFT}(p, q)] = \begin{cases}",
            " \\\\\n".join(f"  {row}" for row in cases),
            r"\end{cases} \]",
            r"% The law of (the seller accepts, the buyer accepts)",
            r"\[ \renewcommand{\arraystretch}{1.25} \begin{array}{ccccl}",
            rf"  {signals} & \text{{prices}} \\ \hline",
            " \\\\\n".join(f"  {row}" for row in laws),
            r"\end{array} \]",
        ]
    )


def latex_polynomial(value: Polynomial) -> str:
    def term(size: Fraction, power: int) -> str:
        factor = "" if power and size == 1 else _number(size)
        return factor + (_symbol(value.name) if power else "") + f"^{{{power}}}" * (power > 1)

    return value.written(term)


def _rows(
    values: Sequence[Polynomial], boxes: Sequence[Box], first: str = "", later: str = ""
) -> list[str]:
    """A row for each box, with the values in the first."""
    heads = [" & ".join([*map(latex_polynomial, values), first])]
    heads += ["& " * len(values) + later] * (len(boxes) - 1)
    return [
        rf"{head}{_condition('p', box.p)},\ {_condition('q', box.q)}"
        for head, box in zip(heads, boxes, strict=True)
    ]


def _condition(price: str, interval: Interval) -> str:
    if interval.is_point:
        return f"{price} = {_number(interval.low)}"
    left, right = (r"\le" if closed else "<" for closed in interval.closed)
    return f"{_number(interval.low)} {left} {price} {right} {_number(interval.high)}"


def _number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    return rf"\tfrac{{{value.numerator}}}{{{value.denominator}}}"


def _symbol(name: str) -> str:
    """A user's name reaches TeX only as letters and digits, or as a command of our choosing."""
    if len(name) == 1 and not name.isascii():
        name = unicodedata.name(name, "x").lower().removesuffix(" symbol").split()[-1]
    if name in _GREEK:
        return "\\" + _GREEK[name]
    safe = "".join(c if c.isascii() and c.isalnum() else r"\_" for c in name)
    # The prices are p and q, so a parameter of either name is set upright.
    font = "mathsf" if name in ("p", "q") else "mathit"
    return rf"\{font}{{{safe}}}"
