"""What a paper tells the toolkit about itself. Reading it must not import the paper's code."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from gamecert.core.errors import InputError

Severity: TypeAlias = Literal["proof", "constant", "slip", "remark"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

_KEY = re.compile(r"\w[\w-]{0,39}", re.ASCII)
_LISTS = ("claims", "main_results", "cites", "figures", "experiments")


@dataclass(frozen=True)
class RootCause:
    """One fault in a paper, and every claim that shows it. The first of them gives it its id.

    With the severity `proof` the printed argument fails; with `constant` it goes through with other
    numbers; a `slip` is what a reader would mend in passing. A `remark` charges the paper with
    nothing: its claims test our own reading.
    """

    severity: Severity
    title: str
    claims: Sequence[str]

    def __post_init__(self) -> None:
        if self.severity not in SEVERITIES:
            raise InputError(f"a severity is one of {', '.join(SEVERITIES)}")
        if isinstance(self.claims, str) or not self.claims:
            raise InputError(f"{self.title}: `claims` is a list of ids")


@dataclass(frozen=True, kw_only=True, eq=False)
class Paper:
    """A paper under audit. Modules and folders are named from the package that declares it."""

    key: str
    """A short name, by which other papers cite it."""
    citation: str
    version: str = ""
    """The text that was read, such as "arXiv:2401.00001v2"."""
    provenance: str = ""
    """Who transcribed the statements, and who has checked that."""
    claims: Sequence[str] = ()
    """The modules of claims, in the paper's order. By default, the whole package."""
    main_results: Sequence[str] = ()
    """The ids of the results that the report leads with."""
    findings: Sequence[RootCause] = ()
    """An erratum that none of these lists is a finding of its own."""
    reviewed: bool = False
    """Every verdict is on record, so an unexpected one is a fault in the code and no finding."""
    cites: Sequence[str] = ()
    """The keys of the installed papers whose claims are steps in this one."""
    macros: Mapping[str, str] = field(default_factory=dict)
    r"""LaTeX commands for its formulas, such as {r"\norm": r"\lVert #1 \rVert"}."""
    figures: Sequence[str] = ()
    """Modules with a function `exhibits(seed)`, which yields each `Exhibit` to show."""
    experiments: Sequence[str] = ()
    """The same, but slow: they run only when asked for."""
    coq: str = ""
    """A folder of Coq files."""
    coq_generated: Mapping[str, str] = field(default_factory=dict)
    """By name, each Coq module that Python writes: "module:function", which returns its text."""
    commands: Mapping[str, str] = field(default_factory=dict)
    """By name, each command that it adds: a module with a Typer function `command`."""
    game_formats: Mapping[str, str] = field(default_factory=dict)
    """By a file's suffix, the module that `gamecert game` hands such a file to."""
    namespace: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Set on loading: the variables of the module that declares it."""
    imports: AbstractContextManager[Any] = field(default=nullcontext(), repr=False)
    """Set on loading: the setting in which its code must run."""

    def __post_init__(self) -> None:
        if not isinstance(self.key, str) or not _KEY.fullmatch(self.key):
            raise InputError(
                f"the key {self.key!r:.60} may have only ASCII letters, digits, '_' and '-'"
            )
        for name in _LISTS:
            value = getattr(self, name)
            if isinstance(value, str) or not all(isinstance(item, str) for item in value):
                raise InputError(f"{self.key}: `{name}` is a list of strings")
        if not all(isinstance(cause, RootCause) for cause in self.findings):
            raise InputError(f"{self.key}: `findings` is a list of RootCause")

    @property
    def package(self) -> str:
        return self.namespace.get("__package__") or ""

    @property
    def folder(self) -> Path:
        return Path(self.namespace["__file__"]).resolve().parent

    def module(self, name: str) -> str:
        """The full name of one of its modules."""
        return f"{self.package}.{name}" if self.package else name
