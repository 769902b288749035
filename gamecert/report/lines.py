"""The lines of a proof for people, before they are written as text or as LaTeX."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gamecert.follow.expression import FALSE
from gamecert.kernel.syntax import Expr, show
from gamecert.report.notation import opposite

if TYPE_CHECKING:
    from gamecert.report.sums import Sum

Reasons: TypeAlias = "frozenset[Line | str]"
"""Earlier lines, and the names of laws."""

_LONG = 70


class Words(NamedTuple):
    """Text with formulas between dollar signs, in which each {} stands for an expression."""

    template: str
    parts: tuple[Expr, ...] = ()


class Identity(NamedTuple):
    """A sum of terms that are not negative. With no left side, it is both positive and zero."""

    left: Expr | None
    terms: list[Expr]


@dataclass(eq=False)
class Line:
    words: Words
    reasons: Reasons = frozenset()
    inner: "list[Line]" = field(default_factory=list)
    identity: Identity | None = None
    notable: bool = False  # It holds an idea, and so must be told.
    given: bool = False
    is_case: bool = False
    truth: int = 0  # the literal that it states, if it is a claim


def every_line(lines: list[Line]) -> Iterator[Line]:
    for line in lines:
        yield line
        yield from every_line(line.inner)


class Goal:
    """A claim whose negation is being refuted."""

    def __init__(self, claim: Expr, truth: int, *, last: bool) -> None:
        self.claim, self.truth, self._last = claim, truth, last
        self.supposition = Line(Words("Suppose not: ${}$.", (opposite(claim),)))
        self._endings: dict[Line, Sum | None] = {}

    def ending(self, reasons: Reasons, added: "Sum | None" = None) -> Line:
        """The last line of a branch. It gets its words once all branches are known."""
        line = Line(Words(""), reasons, notable=bool(added and added.is_notable))
        self._endings[line] = added
        return line

    def concluded(self, lines: list[Line]) -> list[Line]:
        """The lines of the refutation, as lines of which the last is the claim."""
        claim = Line(Words("${}$", (self.claim,)), truth=self.truth)
        if self._last:
            claim.words = Words("Hence ${}$", (self.claim,))
            if self.claim == FALSE:
                claim.words = Words("So the hypotheses cannot all hold")
            elif len(show(self.claim)) > _LONG:
                claim.words = Words("The goal follows")
        told = list(every_line(lines))
        direct = not any(
            self.supposition in line.reasons for line in told if line not in self._endings
        )
        for line in filter(self._endings.__contains__, told):
            self._finish(line, direct=direct)
        if not direct:
            claim.words = Words(claim.words.template + ". For:", claim.words.parts)
            claim.inner = [self.supposition, *lines]
            return [claim]
        if lines[-1].is_case:
            claim.reasons = frozenset(lines[-2:])
            return [*lines, claim]
        *before, end = lines
        if before and before[-1] in end.reasons and before[-1].truth == self.truth:
            if self._last and not before[-1].inner:
                before[-1].words = claim.words
            return before
        end.words, end.truth = claim.words, claim.truth
        return lines

    def _finish(self, line: Line, *, direct: bool) -> None:
        follows, added = direct and self.supposition in line.reasons, self._endings[line]
        if direct:
            line.reasons -= {self.supposition}
        line.words = Words("This is impossible")
        if follows and self.claim != FALSE:
            short = len(show(self.claim)) <= _LONG
            line.words = Words("So ${}$", (self.claim,)) if short else Words("So the claim holds")
        if added and (line.notable or (self._last and not added.is_linear)):
            line.identity = added.identity(direct=follows)
