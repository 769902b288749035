"""A certificate's statement and its proof, in plain text."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gamecert.kernel.deduction import is_deduction
from gamecert.kernel.syntax import Expr, expression, expressions
from gamecert.report.argument import argument
from gamecert.report.deduction import deduction
from gamecert.report.formal import REAL_KINDS, Certificate, as_text, parts, statement_lines
from gamecert.report.lines import Identity, Line, Words, every_line
from gamecert.report.notation import Notation

_WIDTH = 90
_MAX_TERMS = 16


class Row(NamedTuple):
    """A line with its number, if it has one, and its reasons in words."""

    depth: int
    label: str
    words: Words
    reasons: str
    identity: Identity | None


def rows(certificate: Certificate, every_step: bool) -> Iterator[Row]:
    """Only a line that another cites gets a number."""
    tell = deduction if is_deduction(certificate["proof"]) else argument
    lines = tell(certificate, every_step=every_step)
    cited = {why for line in every_line(lines) for why in line.reasons}
    labelled = (line for line in every_line(lines) if line in cited or line.given)
    labels = {line: number for number, line in enumerate(labelled, 1)}

    def walk(lines: list[Line], depth: int) -> Iterator[Row]:
        for line in lines:
            numbers = sorted(labels[why] for why in line.reasons if why in labels)
            laws = sorted(why for why in line.reasons if isinstance(why, str))
            reasons = ", ".join([*(f"({number})" for number in numbers), *laws])
            reasons = "given" if line.given else reasons and f"by {reasons}"
            label = f"({labels[line]})" if line in labels else ""
            yield Row(depth, label, line.words, reasons, line.identity)
            yield from walk(line.inner, depth + 1)

    return walk(lines, 0)


def explained(
    identity: Identity, write: Callable[[Words], str], every_step: bool
) -> tuple[str, list[str]]:
    """What comes before the terms of a sum, and the terms."""
    left, terms = identity
    # Nobody would check a long sum by hand, or one with long numbers.
    if not every_step and (len(terms) > _MAX_TERMS or re.search(r"\d{10}", repr(identity))):
        return f"by a sum of {len(terms)} products and squares, which the certificate lists", []
    written = [write(Words("${}$", (term,))) for term in terms]
    if left is None:
        return "since this would be both zero and positive:", written
    return f"since {write(Words('${}$', (left,)))} =", written


def proof_text(certificate: Certificate, *, every_step: bool = False) -> str:
    texts = [_single(single, every_step) for single in parts(certificate)]
    if len(texts) == 1:
        return texts[0]
    return "\n\n".join(f"Part {n} of {len(texts)}.\n{text}" for n, text in enumerate(texts, 1))


def _single(certificate: Certificate, every_step: bool) -> str:
    statement = certificate["statement"]
    if statement["kind"] not in REAL_KINDS:
        return (
            f"This is a certificate of kind '{statement['kind']}': the kernel goes through its "
            "finitely many cases in exact arithmetic."
        )
    told = list(rows(certificate, every_step))
    roots = [*expressions(statement["hypotheses"]), expression(statement["goal"])]
    notation = Notation([*dict.fromkeys([*roots, *(e for row in told for e in _written(row))])])

    def write(words: Words) -> str:
        return words.template.replace("$", "").format(*map(notation, words.parts))

    heading = as_text(statement_lines(statement, notation))
    body = ["Proof."]
    for depth, label, words, reasons, identity in told:
        indent = "    " * depth
        body.append(f"{indent}{label:<3} {write(words)}" + f"   [{reasons}]" * bool(reasons))
        if identity is not None:
            lead, terms = explained(identity, write, every_step)
            joined = [f"{lead} {' + '.join(terms)}".rstrip()]
            if terms and len(joined[0]) > _WIDTH:
                joined = [lead, f"    {terms[0]}", *(f"  + {term}" for term in terms[1:])]
            body += [f"{indent}      {text}" for text in joined]
    where = ["where", *(f"  {line}" for line in notation.definitions)]
    return "\n".join([heading, *where * (len(where) > 1), "", *body]) + " ∎"


def _written(row: Row) -> list[Expr]:
    return [*row.words.parts, *(row.identity.terms if row.identity else ())]
