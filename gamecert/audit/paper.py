"""What a paper tells the toolkit about itself. Reading it must not import the paper's code."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from gamecert.core.errors import InputError

_KEY = re.compile(r"\w[\w-]{0,39}", re.ASCII)
_LISTS = ("claims", "main_results", "cites", "figures", "experiments")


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
    package: str = field(default="", repr=False)
    folder: Path = field(default=Path(), repr=False)
    imports: AbstractContextManager[Any] = field(default=nullcontext(), repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.key, str) or not _KEY.fullmatch(self.key):
            raise InputError(
                f"the key {self.key!r:.60} may have only ASCII letters, digits, '_' and '-'"
            )
        for name in _LISTS:
            value = getattr(self, name)
            if isinstance(value, str) or not all(isinstance(item, str) for item in value):
                raise InputError(f"{self.key}: `{name}` is a list of strings")

    def declared_in(self, namespace: Mapping[str, Any]) -> "Paper":
        """This paper, with its names rooted at the module whose variables these are."""
        folder = Path(namespace["__file__"]).resolve().parent
        return replace(self, package=namespace["__package__"] or "", folder=folder)

    def module(self, name: str) -> str:
        """The full name of one of its modules."""
        return f"{self.package}.{name}" if self.package else name
