"""Claims, and the decorators that declare them.

A claim is a function. Its parameters are real variables, and it returns what is to be checked.
Its docstring gives a title, then the statement, then any argument or remarks, a paragraph each;
`$...$` is typeset.
"""

import dis
import inspect
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from traceback import walk_stack
from typing import Any, Literal, NoReturn, TypeAlias, get_args

from gamecert.audit.assumptions import Textbook
from gamecert.audit.bindings import Bindings
from gamecert.audit.macros import expand
from gamecert.audit.paper import Paper
from gamecert.core.errors import InputError

Verdict: TypeAlias = Literal["holds", "refuted", "open"]
Kind: TypeAlias = Literal["misprint", "gap"]

DECLARED = "__claims__"
"""A module's list of its claims. One whose function's name is used again must not vanish."""

_TEXTS = ("title", "statement", "printed", "effect")
_IDLE = ("RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE")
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
    assumes: tuple[Textbook, ...] = ()
    repair: str | None = None
    printed: str = ""
    effect: str = ""
    sides: tuple[str, ...] = ()
    paper: str = ""  # the key of the paper that it belongs to

    def __post_init__(self) -> None:
        if self.expected not in get_args(Verdict):
            raise InputError(f"{self.id}: a verdict is holds, refuted or open")
        if not all(isinstance(assumption, Textbook) for assumption in self.assumes):
            raise InputError(f"{self.id}: `assumes` lists members of Assumption or of a Textbook")
        if len(self.sides) not in (0, 2) or not all(isinstance(s, str) for s in self.sides):
            raise InputError(f"{self.id}: `sides` is two names")

    @property
    def kind(self) -> Kind | None:
        """A gap is a printed step that does not follow, whether or not it is true."""
        if self.expected != "refuted" and self.repair:
            return "gap"
        return "misprint" if self.printed and self.expected == "holds" else None


@dataclass(frozen=True)
class Claim:
    """With no `build` there is nothing to calculate, and `argued` is what the steps lead to.

    `lemmas` are the ids of the claims that the proof of a formal theorem may use.
    """

    heading: Heading
    build: Callable[..., Any] | None
    argued: Verdict = "open"
    lemmas: tuple[str, ...] = ()
    bindings: Bindings = field(default_factory=Bindings, compare=False, repr=False)

    def __bool__(self) -> NoReturn:
        raise TypeError("a claim has no truth value; write assert_holds(claim)")

    def of(self, paper: Paper) -> "Claim":
        """This claim as one of a paper's, with the paper's macros expanded."""
        heading, macros = self.heading, paper.macros
        try:
            texts: dict[str, Any] = {
                name: expand(getattr(heading, name), macros) for name in _TEXTS
            }
            for name in ("remarks", "sides"):
                texts[name] = tuple(expand(text, macros) for text in getattr(heading, name))
        except InputError as error:
            raise InputError(f"{heading.id}: {error}") from None
        return replace(self, heading=replace(heading, paper=paper.key, **texts))


Decorator: TypeAlias = Callable[[Callable[..., Any]], Claim]


def claim(
    id: str | None = None,
    *,
    source: str = "",
    expected: Verdict = "holds",
    depends_on: Sequence[str] = (),
    assumes: Sequence[Textbook] = (),
    repair: str | None = None,
    misprint: str = "",
    printed: str = "",
    effect: str = "",
    sides: Sequence[str] = (),
) -> Decorator:
    """A statement that is calculated. Its id is the function's name unless one is given.

    `misprint` says what is printed, where the claim is the corrected text. `printed` quotes the
    paper, where the claim is our reading of a false step. `repair` names the claim that replaces
    that, and `effect` says what the fault does to the theorem. `sides` names the two sides of the
    goal for a counterexample, the one that should be the lesser first.
    """
    if callable(id):
        raise InputError("write @claim() with its brackets")
    details = (
        source,
        expected,
        _ids(depends_on),
        tuple(assumes),
        repair,
        misprint or printed,
        effect,
    )
    return lambda function: _declared(
        function, Claim(_heading(id, function, *details, tuple(sides)), function)
    )


def theorem(
    id: str,
    *,
    steps: Sequence[str],
    assumes: Sequence[Textbook] = (),
    source: str = "",
    concludes: Literal["holds", "refuted"] = "holds",
    repair: str | None = None,
    misprint: str = "",
    printed: str = "",
    effect: str = "",
) -> Decorator:
    """A statement that rests on steps. If the function returns it, it is proved with them as
    lemmas. If the docstring alone argues it, it is `conditional` at best."""
    details = source, concludes, _ids(steps), tuple(assumes), repair, misprint or printed, effect

    def declare(function: Callable[..., Any]) -> Claim:
        heading = _heading(id, function, *details)
        if not _is_empty(function):
            return _declared(function, Claim(heading, function, lemmas=heading.depends_on))
        if not steps:
            raise InputError(f"{id}: an argument in prose needs steps")
        return _declared(function, Claim(heading, None, concludes))

    return declare


def unsettled(
    id: str,
    *,
    source: str = "",
    steps: Sequence[str] = (),
    repair: str | None = None,
    printed: str = "",
    effect: str = "",
) -> Decorator:
    """A statement that is `open`; its remarks say what is missing. With a repair, it is a gap:
    the printed step does not follow, but is not shown false."""
    details = source, "open", _ids(steps), (), repair, printed, effect
    return lambda function: _declared(function, Claim(_heading(id, function, *details), None))


def as_claim(function: Callable[..., Any], id: str | None = None) -> Claim:
    """The claim that a function states. It is not declared, so no audit of its module finds it."""
    return Claim(_heading(id, function), function)


def _is_empty(function: Callable[..., Any]) -> bool:
    """Whether it has no more than a docstring."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is not None and all(one.opname in _IDLE for one in dis.get_instructions(code))


def _ids(steps: Sequence[str]) -> tuple[str, ...]:
    if isinstance(steps, str) or not all(isinstance(step, str) for step in steps):
        raise InputError("steps are a list of ids, each a string")
    return tuple(steps)


def _declared(function: Callable[..., Any], declared: Claim) -> Claim:
    """It belongs to its function's module, and to the one whose own lines are running."""
    frames = (frame for frame, _ in walk_stack(inspect.currentframe()))
    running = (frame.f_globals for frame in frames if frame.f_code.co_name == "<module>")
    modules = getattr(function, "__globals__", {}), next(running, {})
    for module in {id(one): one for one in modules}.values():
        module.setdefault(DECLARED, []).append(declared)
    declared.bindings.take(declared.build)
    return declared


def _heading(id: str | None, function: Callable[..., Any], *details: Any) -> Heading:
    id = id or function.__name__
    if not _ID.fullmatch(id):  # An id becomes a file name.
        raise InputError(f"the id {id!r:.60} may have only ASCII letters, digits, '_', '.' and '-'")
    paragraphs = [" ".join(text.split()) for text in (inspect.getdoc(function) or id).split("\n\n")]
    return Heading(id, paragraphs[0], "".join(paragraphs[1:2]), tuple(paragraphs[2:]), *details)
