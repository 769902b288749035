"""Results that show as tables in a notebook, and export to LaTeX."""

import re
from collections.abc import Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from html import escape

from gamecert.core.tex import tex_text

Rows = Sequence[Sequence[str]]
"""The first row names the columns."""

_IN_A_NOTEBOOK = 60
_ON_A_PAGE = 35


class Tabular:
    def rows(self, most: int | None = None) -> Rows:
        """The result as a table of text, with at most `most` rows below the header."""
        raise NotImplementedError

    def to_latex(self) -> str:
        """The table in LaTeX."""
        return latex_table(self.rows())

    def _repr_html_(self) -> str:
        rows = self.rows(_IN_A_NOTEBOOK + 1)
        note = "<p>Only the first rows are shown.</p>" * (len(rows) > _IN_A_NOTEBOOK + 1)
        return html_table(rows[: _IN_A_NOTEBOOK + 1]) + note


def number_text(value: Fraction) -> str:
    """A short number exactly, and a long one rounded and marked so."""
    if abs(value.numerator) * value.denominator < 10**16:
        return str(value)
    return rounded_text(value)


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**16 else rounded_text(Fraction(count))


def rounded_text(value: Fraction) -> str:
    rounding = Context(prec=6, Emax=MAX_EMAX, Emin=MIN_EMIN)
    return f"≈{rounding.divide(value.numerator, value.denominator):g}"


def html_table(rows: Rows) -> str:
    lines = (
        "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row)
        for row, tag in zip(rows, ["th", *["td"] * len(rows)], strict=False)
    )
    # A notebook would typeset what stands between two dollar signs.
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table class="tex2jax_ignore mathjax_ignore">{body}</table>'


def latex_text(text: str) -> str:
    """A star at the start of a row would belong to the line break before it."""
    return tex_text(re.sub(r"(?<![\w-])-(?=\d)", "−", text)).replace("*", "{*}")


def latex_table(rows: Rows) -> str:
    """A long table is cut into several, since one `tabular` cannot go on to the next page."""
    header, *body = (" & ".join(map(latex_text, row)) + r" \\" for row in rows)
    opening = [rf"\begin{{tabular}}{{{'l' * len(rows[0])}}}", r"\hline", header, r"\hline"]
    parts = (body[start : start + _ON_A_PAGE] for start in range(0, len(body) or 1, _ON_A_PAGE))
    return "\n".join(
        "\n".join([*opening, *part, r"\hline", r"\end{tabular}", ""]) for part in parts
    )


def width(rows: Rows) -> int:
    """In a terminal, with two spaces before each column."""
    return sum(2 + max(map(len, column)) for column in zip(*rows, strict=True))
