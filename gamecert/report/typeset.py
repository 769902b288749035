"""Prose with `$LaTeX$` and `code` in it, for a page, for Markdown and for a terminal.

Markup stays text, in the prose and inside a formula: latex2mathml's own output does not escape
`\\text{<b>}` and obeys `\\href`, so its tree is written out here, through lists of what is allowed.
"""

import re
from collections.abc import Container, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize
from xml.etree.ElementTree import Element

from markupsafe import Markup, escape

from gamecert.report.wording import printable

# As in Pandoc, "$5 and $6" is not a formula.
_SPAN = re.compile(r"(?<!\\)\$(?P<math>[^\s$](?:[^$]*[^\s$])?)\$(?!\d)|`(?P<code>[^`]+)`")
_ID = re.compile(r"(\w[\w-]*(?:\.[\w-]+)+)")
POWER = re.compile(r"\^(?:([¼-¾⅐-⅞]|[a-z]\b)|\(([\w/+− ]+)\))")  # as in a title's T^¾ or 2^(k/4)
_TAGS = frozenset(
    {"menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot", "mrow"}
    | {"mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr"}
    | {"munder", "munderover"}
)
_ATTRIBUTES = frozenset(
    {"accent", "displaystyle", "form", "linethickness", "lspace", "mathvariant", "maxsize"}
    | {"minsize", "rspace", "stretchy", "width"}
)
_SHORT_VALUE = re.compile(r"[a-z-]+|-?\d?(\.\d+)?(em|ex|pt|px)?")
_RELATIONS = frozenset("=<>≤≥≠≈∈∉⊆⊂→⇒⟹⇔⟺")
_OPENING, _CLOSING = frozenset("([{⌈⌊⟨"), frozenset(")]}⌉⌋⟩")
_SIGNS, _TIGHT = frozenset("+−±"), frozenset("/|‖.")
_THIN_SPACE = '<mspace width=".17em"></mspace>'


class Node(NamedTuple):
    tag: str
    attributes: dict[str, str]
    text: str
    children: list["Node"]


def prose(text: str, ids: Container[str] = ()) -> Markup:
    """HTML with MathML. A mention of one of `ids` becomes a link to that anchor."""
    parts: list[str] = []
    for kind, span in spans(text):
        if kind == "math" and (nodes := parse(span)):
            parts += (f"<math>{_row(chunk)}</math>" for chunk in _lines(nodes))
        else:
            linked = "".join(
                f'<a href="#{escape(word)}">{escape(word)}</a>'
                if position % 2 and word in ids
                else escape(word)
                for position, word in enumerate(_ID.split(span))
            )
            if kind != "text":
                linked = f"<code>{linked}</code>"
            elif parts and parts[-1].startswith("<math>") and linked.startswith(tuple(".,;:)")):
                parts[-1], linked = f'<span class="glued">{parts[-1]}{linked[0]}</span>', linked[1:]
            parts.append(POWER.sub(_raised, linked) if kind == "text" else linked)
    return Markup("".join(parts))


def _raised(power: re.Match[str]) -> str:
    return f"<sup>{power[2] or normalize('NFKC', power[1])}</sup>"


def markdown(text: str) -> str:
    """GitHub's Markdown, on one line. Elsewhere a formula shows as code."""
    parts = []
    for kind, span in spans(printable(" ".join(text.split()))):
        if kind == "text":
            parts.append(re.sub(r"[\\`*_\[\]<>&|$~]|^[#+-]|(?<=^\d)[.)]", r"\\\g<0>", span))
        else:
            code = "`" + span.replace("`", "'") + "`"
            parts.append(f"${code}$" if kind == "math" else code)
    return "".join(parts)


def plain(text: str) -> str:
    """For a terminal: `$\\frac{\\alpha}{2} \\le x^2$` is α/2 ≤ x^2."""
    parts = (
        _linear_row(nodes) if kind == "math" and (nodes := parse(span)) else span
        for kind, span in spans(text)
    )
    return printable(" ".join("".join(parts).split()))


def spans(text: str) -> Iterator[tuple[str, str]]:
    start = 0
    for match in _SPAN.finditer(text):
        yield "text", text[start : match.start()].replace("\\$", "$")
        yield ("math", match["math"]) if match["math"] else ("code", match["code"])
        start = match.end()
    yield "text", text[start:].replace("\\$", "$")


@cache
def parse(latex: str) -> list[Node]:
    """The top row of a formula, or nothing if it is not LaTeX that can be read."""
    from latex2mathml.converter import convert_to_element

    try:
        return _node(convert_to_element(latex)[0]).children
    except Exception:  # The library's errors have no common base.
        return []


def _node(element: Element) -> Node:
    text = re.sub(r"&#x([0-9A-Fa-f]{1,5});", lambda m: chr(int(m[1], 16)), element.text or "")
    text = text.replace("\u29f5", "\N{SET MINUS}")  # Few fonts have the library's \setminus.
    tag = element.tag if element.tag in _TAGS else "mrow"
    attributes = {
        name: value
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and _SHORT_VALUE.fullmatch(value)
    }
    if tag == "mo" and len(text) > 1 and text.isalpha():  # max, and \operatorname
        tag, attributes = "mi", {}
    elif tag == "mi" and text in _RELATIONS | _SIGNS | {"×", "·", "⋅"}:
        tag = "mo"
    elif tag == "mo" and text in _TIGHT:
        attributes |= {"lspace": "0", "rspace": "0"}
    return Node(tag, attributes, text, [_node(child) for child in element])


def _lines(nodes: list[Node]) -> Iterator[list[Node]]:
    """Browsers do not break a formula, so it is cut where TeX would: after a sign or a relation."""
    if any(node.tag == "mtable" for node in nodes):  # Its brackets must stay beside it.
        yield nodes
        return
    start = depth = 0
    for end, node in enumerate(nodes[:-1], 1):
        depth += (node.text in _OPENING) - (node.text in _CLOSING)
        length = end - start
        if node.tag != "mo" or (end > 1 and _is_unary(nodes[end - 2], node)):
            continue
        if (length > 1 and depth <= 0 and node.text in _RELATIONS) or (
            length > (7 if depth <= 0 else 14) and node.text in _SIGNS | {","}
        ):
            infix = node._replace(attributes=node.attributes | {"form": "infix"})
            yield [*nodes[start : end - 1], infix]
            start = end
    yield nodes[start:]


def _is_function(node: Node) -> bool:
    if node.tag in ("msub", "msup", "msubsup", "munder") and node.children:
        return _is_function(node.children[0])
    return node.tag == "mi" and len(node.text) > 1 and node.text.isalpha()


def _needs_space(left: Node, right: Node) -> bool:
    """As in T ln T, and not in ln(T) or 1/ln T."""
    if _is_function(right):
        return left.tag != "mo" or left.text in _CLOSING
    return _is_function(left) and (right.tag != "mo" or right.text == "|")


def _is_unary(left: Node, node: Node) -> bool:
    return node.text in _SIGNS and left.text in _RELATIONS | _OPENING | {","}


def _row(nodes: list[Node]) -> str:
    parts = [_html(node) for node in nodes[:1]]
    for left, node in pairwise(nodes):
        attributes = node.attributes | ({"form": "prefix"} if _is_unary(left, node) else {})
        parts += _THIN_SPACE * _needs_space(left, node), _html(node._replace(attributes=attributes))
    return "".join(parts)


def _html(node: Node) -> str:
    attributes = "".join(f' {name}="{value}"' for name, value in node.attributes.items())
    is_row = node.tag in ("mrow", "mstyle", "msqrt", "mtd")
    inner = _row(node.children) if is_row else "".join(map(_html, node.children))
    return f"<{node.tag}{attributes}>{escape(node.text)}{inner}</{node.tag}>"


def _linear_row(nodes: list[Node]) -> str:
    parts = []
    for position, node in enumerate(nodes):
        before, after = nodes[:position][-1:], nodes[position + 1 : position + 2]
        text = _linear(node)
        if node.text in _SIGNS and all(_is_unary(left, node) for left in before):
            text = node.text
        elif _is_fraction(node) and not all(map(_separates, before + after)):
            text = f"({text})"
        for left in before:
            scripted = left.tag in ("msub", "msup") and node.tag != "mo"
            text = " " * (scripted or _needs_space(left, node)) + text
        parts.append(text)
    return "".join(parts)


def _is_fraction(node: Node) -> bool:
    if node.tag in ("mrow", "mstyle") and len(node.children) == 1:
        return _is_fraction(node.children[0])
    return node.tag == "mfrac" and "linethickness" not in node.attributes


def _separates(node: Node) -> bool:
    """Whether a fraction beside this needs no brackets."""
    return node.text in _RELATIONS | _SIGNS | {","}


def _linear(node: Node) -> str:
    if node.tag == "mo" and node.text in _RELATIONS | _SIGNS:
        return f" {node.text} "
    if node.text == "," or node.tag == "mspace":
        return node.text + " "
    parts = [_linear(child).strip() for child in node.children]
    grouped = [p if re.fullmatch(r"\d+|.?|\([^()]*\)|[A-Z]+", p) else f"({p})" for p in parts]
    if parts and node.tag in ("msub", "msup", "msubsup") and _is_fraction(node.children[0]):
        parts[0] = grouped[0]
    match node.tag, len(parts):
        case "mfrac", 2 if "linethickness" in node.attributes:
            return " choose ".join(grouped)
        case "mfrac", 2:
            return "/".join(grouped)
        case "msub" | "munder", 2:
            return f"{parts[0]}_{grouped[1]}"
        case "msup", 2:
            return parts[0] + (parts[1] if parts[1] in ("′", "″", "*") else f"^{grouped[1]}")
        case "msubsup" | "munderover", 3:
            return f"{parts[0]}_{grouped[1]}^{grouped[2]} "
        case "mover", 2:
            accent = {"^": "hat", "¯": "bar", "―": "bar", "~": "tilde"}.get(parts[1], parts[1])
            return f"{accent}({parts[0]})"
        case "msqrt", _:
            inner = _linear_row(node.children)
            return f"√{inner}" if len(inner) == 1 else f"√({inner})"
        case "mroot", 2:
            return f"{grouped[0]}^(1/{grouped[1]})"
        case "mtable" | "mtr", _:
            return ("; " if node.tag == "mtable" else ", ").join(parts)
    return node.text + _linear_row(node.children)
