"""Any text as ASCII that pdfLaTeX prints as it stands. A few rare signs need amssymb."""

import unicodedata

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
MATH_SIGNS = {word[0]: f"\\{word[1:]} " for word in _NAMES.split()} | {"−": "-", "∗": "*"}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=.\"rHvc",
        strict=True,
    )
)


def tex_text(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(sign: str) -> str:
    if sign in _TEXT or sign.isascii():
        return _TEXT.get(sign, sign)
    if sign in MATH_SIGNS:
        return rf"\ensuremath{{{MATH_SIGNS[sign].strip()}}}"
    kind, plain = (
        unicodedata.decomposition(sign).partition(" ")[0],
        unicodedata.normalize("NFKD", sign),
    )
    if kind in ("<super>", "<sub>"):
        return rf"\text{kind[1:-1]}script{{{tex_text(plain)}}}"
    if len(plain) == 2 and plain[1] in _ACCENTS:
        return rf"\{_ACCENTS[plain[1]]}{{{_character(plain[0])}}}"
    plain = plain.replace("\N{FRACTION SLASH}", "/")
    return tex_text(plain) if plain.isascii() else f"{{[}}U+{ord(sign):04X}{{]}}"
