r"""Prose with `$LaTeX$` in it, as ASCII that pdfLaTeX compiles with amsmath and amssymb.

A formula is written out again from its parsed tree. So it is well formed whatever the user typed,
and a command such as `\input` stays text.
"""

import re
import unicodedata

from gamecert.core.tex import MATH_SIGNS, tex_text
from gamecert.report.typeset import POWER, Node, parse, spans
from gamecert.report.wording import printable

_ALPHABETS = {"SCRIPT CAPITAL": "mathcal", "DOUBLE-STRUCK CAPITAL": "mathbb", "BOLD": "mathbf"}
_VARIANTS = {"script": "mathcal", "double-struck": "mathbb", "bold": "mathbf", "normal": "mathrm"}
_OVER = {"^": "hat", "¯": "bar", "―": "overline", "~": "tilde", "→": "vec", "˙": "dot"}


def latex(prose: str) -> str:
    parts = []
    for kind, span in spans(printable(" ".join(prose.split()))):
        if kind == "math" and (nodes := parse(span)):
            parts.append(f"${_row(nodes) or '{}'}$")
        elif kind == "text":
            parts.append(_with_powers(span))
        else:
            parts.append(rf"\texttt{{{tex_text(span).replace('--', '-{}-')}}}")
    return "".join(parts).replace("$$", "${}$")


def _with_powers(text: str) -> str:
    pieces: list[str] = []
    start = 0
    for power in POWER.finditer(text):
        raised = tex_text(power[1] or power[2])
        pieces += tex_text(text[start : power.start()]), rf"\textsuperscript{{{raised}}}"
        start = power.end()
    return "".join(pieces) + tex_text(text[start:])


def _row(nodes: list[Node]) -> str:
    return "".join(map(_formula, nodes))


def _formula(node: Node) -> str:
    parts = [f"{{{_formula(child)}}}" for child in node.children]
    base = (
        _formula(node.children[0])
        if parts and not node.children[0].children
        else "".join(parts[:1])
    )
    match node.tag, len(parts):
        case "mfrac", 2:
            bar = r"\genfrac{}{}{0pt}{}" if "linethickness" in node.attributes else r"\frac"
            return bar + "".join(parts)
        case "mover", 2 if node.children[1].text in _OVER:
            return f"\\{_OVER[node.children[1].text]}{parts[0]}"
        case "msub" | "munder", 2:
            return f"{base or '{}'}_{parts[1]}"
        case "msup" | "mover", 2:
            return f"{base or '{}'}^{parts[1]}"
        case "msubsup" | "munderover", 3:
            return f"{base or '{}'}_{parts[1]}^{parts[2]}"
        case "msqrt", _:
            return rf"\sqrt{{{_row(node.children)}}}"
        case "mroot", 2:
            return rf"\sqrt[{parts[1]}]{parts[0]}"
        case "mtable", _:
            rows = (
                " & ".join(f"{{{_formula(cell)}}}" for cell in row.children)
                for row in node.children
            )
            columns = "l" * max((len(row.children) for row in node.children), default=0)
            return rf"\begin{{array}}{{l{columns}}}" + r" \\ ".join(rows) + r"\end{array}"
        case "mspace", _:
            return r"\,"
        case "mtext", _:
            return rf"\text{{{tex_text(node.text)}}}"
    letters = "".join(map(_symbol, node.text))
    if node.tag == "mi" and len(node.text) > 1 and node.text.isalpha():
        return rf"\operatorname{{{letters}}}"
    if node.text.isalpha() and (variant := _VARIANTS.get(node.attributes.get("mathvariant", ""))):
        return rf"\{variant}{{{letters}}}"
    return letters + _row(node.children)


def _symbol(sign: str) -> str:
    if sign in MATH_SIGNS or sign in "{}":
        return MATH_SIGNS.get(sign, "\\" + sign)
    if re.fullmatch(r"[A-Za-z0-9()\[\]+\-*/=<>|,.;:!?]", sign):
        return sign
    for words, command in _ALPHABETS.items():
        if words in unicodedata.name(sign, ""):
            return rf"\{command}{{{_symbol(unicodedata.normalize('NFKC', sign))}}}"
    return rf"\text{{{tex_text(sign)}}}"
