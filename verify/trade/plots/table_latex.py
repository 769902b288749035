"""A distribution's tables as LaTeX. It needs the amsmath package and no other."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from algorithms.trade.cells import Interval
from algorithms.trade.distribution import SIGNALS
from algorithms.trade.polynomial import Polynomial
from algorithms.trade.regions import Box, Table

_GREEK = {
    name: name
    for name in "alpha beta gamma delta zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau"
    " upsilon phi chi psi omega".split()
} | {"eps": "varepsilon", "epsilon": "varepsilon", "lamda": "lambda"}


_ROWS = 16
"""The most rows in one display, since TeX breaks no page inside one. Two fill a page."""

_POINTS = 345
"""The width of the text in LaTeX's article class."""

_FRACTION = r"\\tfrac\{(\d+)\}\{(\d+)\}"
_GFT = r"\mathrm{E}[\mathrm{GFT}(p, q)]"
_LAWS = [rf"\Pr[{int(seller)}, {int(buyer)}]" for seller, buyer in SIGNALS]

_Region: TypeAlias = tuple[list[str], list[str]]
"""A region's values, and the condition of each of its boxes."""


def latex_table(table: Table) -> str:
    """Expected GFT as cases, and then the law of two-bit feedback as an array.

    A long table is cut into several displays. One that is too wide for the page becomes a
    paragraph for each region, in which TeX can break the lines.
    """
    gft = [_written([one.value], one.boxes) for one in table.gft if one.value != 0]
    if len(gft) < len(table.gft):
        gft.append((["0"], [r"\text{otherwise}" if gft else r"\text{everywhere}"]))
    laws = [_written(one.value, one.boxes) for one in table.feedback]
    return "\n".join(
        [
            r"% Expected gain from trade, for 0 <= p <= q <= 1",
            *(_cases(gft) if _table_width(gft, 0) + 105 <= _POINTS else _paragraphs([_GFT], gft)),
            r"% The law of (the seller accepts, the buyer accepts)",
            *(_arrays(laws) if _table_width(laws, 32) <= _POINTS else _paragraphs(_LAWS, laws)),
        ]
    )


def _cases(regions: list[_Region]) -> Iterator[str]:
    for body in _bodies(regions, r"\text{if } ", r"\text{or } "):
        yield f"\\[ {_GFT} = \\begin{{cases}}\n{body}\n\\end{{cases}} \\]"


def _arrays(regions: list[_Region]) -> Iterator[str]:
    for body in _bodies(regions, "", ""):
        yield r"\[ \renewcommand{\arraystretch}{1.25} \begin{array}{ccccl}"
        yield rf"  {' & '.join(_LAWS)} & \text{{prices}} \\ \hline"
        yield body + "\n\\end{array} \\]"


def _bodies(regions: list[_Region], first: str, later: str) -> Iterator[str]:
    """A row for each box. The values stand in a region's first row, and in a display's."""
    boxes = [(values, n, box) for values, conditions in regions for n, box in enumerate(conditions)]
    for start in range(0, len(boxes), _ROWS):
        rows: list[str] = []
        for values, number, box in boxes[start : start + _ROWS]:
            opening = "" if box.startswith(r"\text") else first
            head = "& " * len(values) + later if number and rows else " & ".join([*values, opening])
            rows.append(f"  {head}{box}")
        yield " \\\\\n".join(rows)


def _paragraphs(names: list[str], regions: list[_Region]) -> Iterator[str]:
    yield r"\begin{list}{}{\leftmargin=2em \itemindent=-2em \itemsep=0pt} \raggedright"
    for values, conditions in regions:
        equations = ", ".join(f"${n} = {value}$" for n, value in zip(names, values, strict=True))
        where = ",\n  or ".join(f"${box}$".replace(r",\ ", "$ and $") for box in conditions)
        text = f"{equations} {where}." if r"\text" in where else f"{equations} if {where}."
        yield r"\item " + re.sub(r"\d{20}(?!\d*\})", r"\g<0>\\allowbreak ", text)
    yield r"\end{list}"


def _table_width(regions: list[_Region], least: int) -> float:
    columns = [*zip(*(values for values, _ in regions), strict=True)]
    columns.append(tuple(box for _, conditions in regions for box in conditions))
    return sum(max(least, *map(_width, column)) + 10 for column in columns)


def _width(formula: str) -> float:
    """About how many points a formula takes."""
    fractions = [4 * max(map(len, terms)) + 2.4 for terms in re.findall(_FRACTION, formula)]
    rest = re.sub(rf"{_FRACTION}|\\math..|\\text|[{{}}^ ]", "", formula.replace(r"\le", "<"))
    symbols = re.findall(r"\\[a-z]+|.", rest)
    return sum(fractions) + sum(13.3 if s in "+-<=" else 9 if s in "mwMW" else 5 for s in symbols)


def latex_polynomial(value: Polynomial) -> str:
    def term(size: Fraction, power: int) -> str:
        factor = "" if power and size == 1 else _number(size)
        return factor + (_symbol(value.name) if power else "") + f"^{{{power}}}" * (power > 1)

    return value.written(term)


def _written(values: Sequence[Polynomial], boxes: Sequence[Box]) -> _Region:
    conditions = [rf"{_condition('p', box.p)},\ {_condition('q', box.q)}" for box in boxes]
    return list(map(latex_polynomial, values)), conditions


def _condition(price: str, interval: Interval) -> str:
    if interval.is_point:
        return f"{price} = {_number(interval.low)}"
    left, right = (r"\le" if closed else "<" for closed in interval.closed)
    return f"{_number(interval.low)} {left} {price} {right} {_number(interval.high)}"


def _number(value: Fraction) -> str:
    if value.denominator == 1:
        return str(value)
    if max(value.numerator, value.denominator) >= 10**50:  # A line can break only in this form.
        return f"({value})"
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
