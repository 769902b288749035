"""Claims, and the decorators that declare them.

A claim is a function. Its parameters are real variables, and it returns what is to be checked.
Its docstring gives a title, then the statement, then any argument or remarks, a paragraph each;
`$...$` is typeset.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, get_args

from gamecert.audit.assumptions import Assumption
from gamecert.core.errors import InputError

Verdict: TypeAlias = Literal["holds", "refuted", "open"]
Kind: TypeAlias = Literal["misprint", "gap"]

DECLARED = "__claims__"
"""A module's list of its claims. One whose function's name is used again must not vanish."""

_ID = re.compile(r"\w[\w.-]{0,119}", re.ASCII)


@dataclass(frozen=True)
class Heading:
    """All that is declared about a claim. `expected` decides the exit status, never a verdict."""

    id: str
    title: str
    statement: str
    remarks: tuple[str, ...]
    source: str = ""
    expected: Verdict = "holds"
    depends_on: tuple[str, ...] = ()
    assumes: tuple[Assumption, ...] = ()
    repair: str | None = None
    printed: str = ""
    effect: str = ""

    def __post_init__(self) -> None:
        if self.expected not in get_args(Verdict):
            raise InputError(f"{self.id}: a verdict is holds, refuted or open")
        if not all(isinstance(assumption, Assumption) for assumption in self.assumes):
            raise InputError(f"{self.id}: `assumes` lists members of Assumption")

    @property
    def kind(self) -> Kind | None:
        if self.expected == "open" and self.repair:
            return "gap"
        return "misprint" if self.printed else None


@dataclass(frozen=True)
class Claim:
    """With no `build` there is nothing to calculate, and `argued` is what the steps lead to."""

    heading: Heading
    build: Callable[..., Any] | None
    argued: Verdict = "open"


Decorator: TypeAlias = Callable[[Callable[..., Any]], Claim]


def claim(
    id: str | None = None,
    *,
    source: str = "",
    expected: Verdict = "holds",
    depends_on: Sequence[str] = (),
    assumes: Sequence[Assumption] = (),
    repair: str | None = None,
    misprint: str = "",
    effect: str = "",
) -> Decorator:
    """A statement that is calculated. Its id is the function's name unless one is given.

    `misprint` says what is printed, where the claim is the corrected text. `repair` names the claim
    that replaces a false one, and `effect` says what the slip does to the theorem.
    """
    if callable(id):
        raise InputError("write @claim() with its brackets")
    details = source, expected, _ids(depends_on), tuple(assumes), repair, misprint, effect
    return lambda function: _declared(function, Claim(_heading(id, function, *details), function))


def theorem(
    id: str,
    *,
    steps: Sequence[str],
    assumes: Sequence[Assumption],
    source: str = "",
    concludes: Literal["holds", "refuted"] = "holds",
    repair: str | None = None,
    misprint: str = "",
    effect: str = "",
) -> Decorator:
    """A statement that the docstring argues from certified steps. It is `conditional` at best."""
    if not steps or not assumes:
        raise InputError(
            f"{id}: an argument in prose needs steps, and what it assumes to join them"
        )
    details = source, concludes, _ids(steps), tuple(assumes), repair, misprint, effect
    return lambda function: _declared(
        function, Claim(_heading(id, function, *details), None, concludes)
    )


def unsettled(
    id: str,
    *,
    source: str = "",
    steps: Sequence[str] = (),
    repair: str | None = None,
    effect: str = "",
) -> Decorator:
    """A statement that is `open`; its remarks say what is missing. With a repair, it is a gap:
    the printed step does not follow, but is not shown false."""
    details = source, "open", _ids(steps), (), repair, "", effect
    return lambda function: _declared(function, Claim(_heading(id, function, *details), None))


def _ids(steps: Sequence[str]) -> tuple[str, ...]:
    if isinstance(steps, str) or not all(isinstance(step, str) for step in steps):
        raise InputError("steps are a list of ids, each a string")
    return tuple(steps)


def _declared(function: Callable[..., Any], declared: Claim) -> Claim:
    getattr(function, "__globals__", {}).setdefault(DECLARED, []).append(declared)
    return declared


def _heading(id: str | None, function: Callable[..., Any], *details: Any) -> Heading:
    id = id or function.__name__
    if not _ID.fullmatch(id):  # An id becomes a file name.
        raise InputError(f"the id {id!r:.60} may have only ASCII letters, digits, '_', '.' and '-'")
    paragraphs = [" ".join(text.split()) for text in (inspect.getdoc(function) or id).split("\n\n")]
    return Heading(id, paragraphs[0], "".join(paragraphs[1:2]), tuple(paragraphs[2:]), *details)
