"""One claim's result as HTML, for a notebook. The formulas are MathML, so it needs no script."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from gamecert.follow.expression import negate
from gamecert.kernel.real import definitions
from gamecert.kernel.syntax import expression, expressions
from gamecert.report.entry import Entry
from gamecert.report.formal import REAL_KINDS, parts
from gamecert.report.proof_latex import Math
from gamecert.report.typeset import prose

_LONGEST = 3000  # characters of LaTeX
_FOLDED = 40  # lines of proof


def result_html(entry: Entry) -> str:
    heading, result = entry.heading, entry.result
    title = [] if heading.title == entry.id else [heading.title]
    verdict = ", ".join(filter(None, (result.verdict, result.evidence)))
    blocks = [
        Markup("<p><b>{}</b> {}</p>").format(
            entry.id, prose(" ".join([*title, heading.statement]))
        ),
        *(Markup("<p>{}</p>").format(prose(text)) for text in _statements(entry)),
        Markup("<p><b>{}</b>{}</p>").format(verdict, f": {entry.why}" * bool(entry.why)),
    ]
    if proof := entry.proof:
        shown = "open" if proof.count("\n") < _FOLDED else ""
        details = Markup("<details {}><summary>Proof</summary><pre>{}</pre></details>")
        blocks.append(details.format(shown, proof))
    return str(Markup("<div>{}</div>").format(Markup("").join(blocks)))


def _statements(entry: Entry) -> Iterator[str]:
    """As they were claimed. A refutation's certificate states the opposite."""
    finding = entry.result.finding
    found = (
        [part["statement"] for part in parts(finding.certificate)] if finding.certificate else []
    )
    for statement in found or filter(None, [finding.undecided]):
        if statement["kind"] in REAL_KINDS:
            yield _typeset(statement, opposite=finding.verdict == "refuted")


def _typeset(statement: dict[str, Any], *, opposite: bool) -> str:
    math, goal = Math(), expression(statement["goal"])
    names = ", ".join(map(math, statement["variables"]))
    given = " and ".join(f"${math(one)}$" for one in expressions(statement["hypotheses"]))
    then = f"${math(negate(goal) if opposite else goal)}$"
    if (statement["kind"] == "forall") != opposite:
        text = f"For all real ${names}$, " * bool(names) + f"if {given}, then " * bool(given) + then
    else:
        text = f"For some real ${names}$, " * bool(names) + f"{given} and " * bool(given) + then
    text += "".join(f", where ${math(('=', name, term))}$" for name, term in definitions(statement))
    return f"{text}." if len(text) <= _LONGEST else "The statement is too long to show."
