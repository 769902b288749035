r"""Prose with `$LaTeX$` in it, as ASCII that pdfLaTeX compiles with amsmath and amssymb.

A formula is written out again from its parsed tree. So it is well formed whatever the user typed,
and a command such as `\input` stays text.
"""

import re
import unicodedata

from gamecert.report.typeset import POWER, Node, parse, spans
from gamecert.report.wording import printable

_TEXT = {
    **{sign: "\\" + sign for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "]": "{]}", '"': "''",
    "`": r"\textasciigrave{}", "“": "``", "”": "''", "‘": "`", "’": "'", "–": "--", "—": "---",
    "…": r"\ldots{}", "§": r"$\mathsection$", "\xa0": "~", "ß": r"\ss{}",
    "ø": r"\o{}", "Ø": r"\O{}",
    "ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "ı": r"\i{}",
}  # fmt: skip
_NAMES = """
    ≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ≪ll ≫gg ≻succ ≺prec ⪰succeq ⪯preceq ∝propto ∈in ∉notin
    ⊆subseteq ⊂subset ⊇supseteq ⊃supset ∪cup ∩cap ⋃bigcup ⋂bigcap ∖setminus ∅emptyset ∑sum ∏prod
    ∫int ∞infty ∂partial ∇nabla →to ←gets ↦mapsto ⇒Rightarrow ⟹Longrightarrow ⇔Leftrightarrow
    ⟺Longleftrightarrow ∀forall ∃exists ¬neg ∧wedge ∨vee ×times ·cdot ⋅cdot ±pm ∓mp ∘circ ⊗otimes
    ⊕oplus ⋆star ⊤top ⊥bot ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ‖Vert ∣mid √surd ℓell
    …ldots ⋯cdots ′prime εvarepsilon ϵepsilon φvarphi ϕphi λlambda ΛLambda ΓGamma ΔDelta ΘTheta
    ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega αalpha βbeta γgamma δdelta ζzeta ηeta θtheta ιiota κkappa μmu
    νnu ξxi πpi ρrho σsigma τtau υupsilon χchi ψpsi ωomega
"""
_MATH = {word[0]: f"\\{word[1:]} " for word in _NAMES.split()} | {"−": "-", "∗": "*"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=.\"rHvc",
        strict=True,
    )
)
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
            parts.append(rf"\texttt{{{_text(span).replace('--', '-{}-')}}}")
    return "".join(parts).replace("$$", "${}$")


def _with_powers(text: str) -> str:
    pieces: list[str] = []
    start = 0
    for power in POWER.finditer(text):
        raised = _text(power[1] or power[2])
        pieces += _text(text[start : power.start()]), rf"\textsuperscript{{{raised}}}"
        start = power.end()
    return "".join(pieces) + _text(text[start:])


def _text(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(sign: str) -> str:
    if sign in _TEXT or sign.isascii():
        return _TEXT.get(sign, sign)
    if sign in _MATH:
        return rf"\ensuremath{{{_MATH[sign].strip()}}}"
    kind, plain = (
        unicodedata.decomposition(sign).partition(" ")[0],
        unicodedata.normalize("NFKD", sign),
    )
    if kind in ("<super>", "<sub>"):
        return rf"\text{kind[1:-1]}script{{{_text(plain)}}}"
    if len(plain) == 2 and plain[1] in _ACCENTS:
        return rf"\{_ACCENTS[plain[1]]}{{{_character(plain[0])}}}"
    plain = plain.replace("\N{FRACTION SLASH}", "/")
    return _text(plain) if plain.isascii() else f"{{[}}U+{ord(sign):04X}{{]}}"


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
            return rf"\text{{{_text(node.text)}}}"
    letters = "".join(map(_symbol, node.text))
    if node.tag == "mi" and len(node.text) > 1 and node.text.isalpha():
        return rf"\operatorname{{{letters}}}"
    if node.text.isalpha() and (variant := _VARIANTS.get(node.attributes.get("mathvariant", ""))):
        return rf"\{variant}{{{letters}}}"
    return letters + _row(node.children)


def _symbol(sign: str) -> str:
    if sign in _MATH or sign in "{}":
        return _MATH.get(sign, "\\" + sign)
    if re.fullmatch(r"[A-Za-z0-9()\[\]+\-*/=<>|,.;:!?]", sign):
        return sign
    for words, command in _ALPHABETS.items():
        if words in unicodedata.name(sign, ""):
            return rf"\{command}{{{_symbol(unicodedata.normalize('NFKC', sign))}}}"
    return rf"\text{{{_character(sign)}}}"
