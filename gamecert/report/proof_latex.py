"""A certificate's statement and its proof in LaTeX, for a document with amsmath and amsthm."""

import re
import unicodedata
from itertools import pairwise

from gamecert.follow.expression import BOUND_PREFIX
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.report.formal import Certificate, equations
from gamecert.report.lines import Words
from gamecert.report.notation import known_function, lettered
from gamecert.report.proof_text import explained, rows

_GREEK = """alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi
chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
_LETTERS = {name: f"\\{name} " for name in _GREEK.split()} | {"eps": r"\varepsilon "}
_RELATIONS = {"<": " < ", "<=": r" \le ", "=": " = "}
_FUNCTIONS = {"ln": r"\ln", "exp": r"\exp"}
_SUM, _PRODUCT, _POWER = 4, 5, 6  # How tightly each binds.


def proof_latex(certificate: Certificate, *, every_step: bool = False) -> str:
    statement, writer = certificate["statement"], Math()

    def math(expr: Expr) -> str:
        return writer(lettered(expr))

    def write(words: Words) -> str:
        return words.template.replace("≥", r"\ge").format(*map(math, words.parts))

    sequences = [math(name) + r"[\cdot]" for name, _ in statement.get("functions", [])]
    names = ", ".join([*map(math, statement["variables"]), *sequences])
    given = " and ".join(f"${math(one)}$" for one in expressions(statement["hypotheses"]))
    goal = expression(statement["goal"])
    shown = f"\\[ {math(goal)}. \\]" if len(math(goal)) < 250 else f"${math(goal)}$."
    if statement["kind"] == "exists":
        lead = f"For some real ${names}$, " if names else "We have "
        claim = lead + (given + "." if goal == ("and",) else f"{given} and " * bool(given) + shown)
    elif goal == ("or",):
        claim = f"It is impossible that {given}."
    else:
        lead = f"For all real ${names}$" if names else "We have"
        claim = lead + f" with {given}" * bool(given) + "," * bool(names) + f"\n{shown}"
    named = [f"Here ${math(equation)}$." for equation in equations(statement)]
    body = []
    for depth, label, words, reasons, identity in rows(certificate, every_step):
        text = write(words) + f" ({reasons})" * bool(reasons)
        if identity is not None:
            lead, terms = explained(identity, write, every_step)
            text += f", {lead} {' + '.join(terms)}".replace("$ + $", " + ").replace("$ = $", " = ")
        indent = f"\\hangindent={2 * min(depth, 8) + 2}em\\hangafter=0"
        number = f"\\llap{{{label}\\ }}" * bool(label)
        body.append(f"\\par\\noindent{indent} {number}{text}{'' if text[-1] in '.:' else '.'}")
    return "\n".join(
        [
            "% This needs the packages amsmath and amsthm.",
            r"\par\medskip\noindent\textbf{Lemma.} {\itshape\raggedright " + claim,
            *named,
            r"\par}",
            r"\begin{proof}\raggedright\leavevmode",
            *body,
            r"\end{proof}",
        ]
    )


class Math:
    """Brackets are plain, so that a long formula can break across lines."""

    def __init__(self) -> None:
        self._owners: dict[str, str] = {}

    def __call__(self, expr: Expr, context: int = 0) -> str:
        text, strength = self._written(expr)
        if strength > context:
            return text
        return f"\\bigl({text}\\bigr)" if r"\frac" in text else f"({text})"

    def _written(self, expr: Expr) -> tuple[str, int]:
        if isinstance(expr, str):
            return (self._name(expr), 7) if expr.isidentifier() else self._number(expr)
        match known_function(expr) or expr:
            case ("abs", x):
                return f"\\lvert {self(x)} \\rvert ", 7
            case ("min" | "max" as function, a, b):
                return f"\\{function}({self(a)}, {self(b)})", 7
            case ("and" | "or" as connective,):
                return r"\text{true}" if connective == "and" else r"\text{false}", 7
            case ("and" | "or" | "+" | "*", only):
                return self._written(only)
            case ("and", *members) if _is_chain(members):
                links = (_RELATIONS[sign] + self(right) for sign, _, right in members)
                return self(members[0][1]) + "".join(links), 3
            case ("and" | "or" as connective, *members):
                strength = 2 if connective == "and" else 1
                joint = f" \\text{{ {connective} }}\\allowbreak "
                return joint.join(self(member, 2) for member in members), strength
            case ("not", ("=", a, b)):
                return f"{self(a)} \\ne {self(b)}", 3
            case ("not", operand):
                return f"\\neg {self(operand, 3)}", 3
            case ("<" | "<=" | "=" as relation, a, b):
                return self(a) + _RELATIONS[relation] + self(b), 3
            case ("+", first, *rest):
                terms = (self(term, 3) for term in rest)
                return self(first, 3) + "".join(
                    f" {t}" if t[0] == "-" else f" + {t}" for t in terms
                ), _SUM
            case ("-", a, b):
                return f"{self(a, 3)} - {self(b, _SUM)}", _SUM
            case ("*", "-1", *rest):
                return "-" + self(("*", *rest), _SUM), _SUM
            case ("*", first, *rest):
                factors = [self(factor, _SUM) for factor in rest]
                joined = (
                    rf" \cdot {f}" if re.match(r"\d|\\frac", f) else rf"\,{f}" for f in factors
                )
                return self(first, _SUM) + "".join(joined), _PRODUCT
            case ("+" | "*" as operator,):
                return "0" if operator == "+" else "1", 7
            case ("/", a, b):
                if len(self(a) + self(b)) > 160:
                    return f"{self(a, _SUM)} / {self(b, _PRODUCT)}", _PRODUCT
                return f"\\frac{{{self(a)}}}{{{self(b)}}}", _PRODUCT
            case ("^" | "pow", a, b):
                return f"{self(a, _POWER)}^{{{self(b)}}}", _POWER
            case ("sqrt", a):
                return f"\\sqrt{{{self(a)}}}", 7
            case ("floor", a):
                return f"\\lfloor {self(a)} \\rfloor ", 7
            case ("if", test, a, b):
                return f"{self(a)} \\text{{ if }} {self(test)} \\text{{, else }} {self(b)}", 0
            case ("integral", name, a, b, body):
                return f"\\int_{{{self(a)}}}^{{{self(b)}}} {self(body, _SUM)}\\,d{self(name)}", _SUM
            case ("apply", name, *indices):
                return f"{self(name)}[{', '.join(map(self, indices))}]", 7
            case ("forall" | "exists" as word, name, body):
                return f"\\{word} {self(name)}\\colon {self(body)}", 0
            case (fold, name, a, b, body):
                span = f"{self(a)} \\le {self(name)} < {self(b)}"
                if fold in ("all", "any"):
                    sign = r"\forall" if fold == "all" else r"\exists"
                    return f"{sign}\\, {span}\\colon {self(body)}", 0
                return f"\\{fold.replace('product', 'prod')}_{{{span}}} {self(body, _SUM)}", _SUM
            case (function, operand):
                name = self._name(function.rstrip("′")) + "'" * function.endswith("′")
                return f"{_FUNCTIONS.get(function, name)}({self(operand)})", 7
        raise ValueError(expr)

    def _number(self, text: str) -> tuple[str, int]:
        top, _, bottom = text.removeprefix("-").partition("/")
        size = f"\\frac{{{top}}}{{{bottom}}}" if bottom else top
        return ("-" + size, _SUM) if text[0] == "-" else (size, _PRODUCT if bottom else 7)

    def _name(self, name: str) -> str:
        """Such as α_1 for `alpha1`, unless another variable is written so."""
        own = name.removeprefix(BOUND_PREFIX)
        plain = "".join(map(_spelt, "u" + own if own != name and own.isdigit() else own))
        literal = r"\mathit{" + ascii(name)[1:-1].replace("\\", "?").replace("_", r"\_") + "}"
        parts = re.fullmatch(r"([A-Za-z]+)(?:_?(\d+)|_([A-Za-z0-9]+))?", plain)
        if parts is None:
            return literal
        stem, index = parts[1], parts[2] or parts[3]
        text = _LETTERS.get(stem, stem if len(stem) == 1 else f"\\mathit{{{stem}}}")
        text += f"_{{{index}}}" if index else ""
        return text if self._owners.setdefault(text, name) == name else literal


def _spelt(character: str) -> str:
    """A Greek letter as its name."""
    match unicodedata.name(character, "").replace("LAMDA", "LAMBDA").split():
        case ["GREEK", size, "LETTER", name]:
            return name.lower() if size == "SMALL" else name.title()
    return character


def _is_chain(members: list[Expr]) -> bool:
    orders = all(member[0] in ("<", "<=") for member in members)
    return orders and all(a[2] == b[1] for a, b in pairwise(members))
