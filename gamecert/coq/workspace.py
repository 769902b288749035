"""Runs Coq on a folder of sources, and decides what it has accepted. Trusted."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gamecert.core.errors import InputError

THEOREM = "proved"
"""An exported module has `Definition statement` and `Theorem proved : statement`."""

ALLOWED_AXIOMS = frozenset(
    {"sig_forall_dec", "sig_not_dec", "classic", "functional_extensionality_dep"}
)
"""Those on which the standard library's real numbers, logarithm and integral rest."""

_AXIOMS_HOME = "ClassicalDedekindReals Classical_Prop FunctionalExtensionality"
"""Only these are imported when Coq is asked, so any other axiom is printed with a prefix."""

RESERVED = frozenset({"audit"})
"""Names, in any case, that a source may not have: the workspace writes these modules."""

SECONDS_PER_FILE = 600
_MAX_WORKERS = 4
_IMPORTS = re.compile(r"^ *From Gamecert Require\s+(?:(?:Im|Ex)port\s)?([\w\s]+)\.", re.MULTILINE)
_INSTALL = (
    "install Coq and Coquelicot with `apt install coq libcoq-coquelicot` "
    "or `opam install coq coq-coquelicot`"
)


class Goal(NamedTuple):
    """A theorem, and the statement that it must prove. Each is "Module.name"."""

    theorem: str
    statement: str

    @classmethod
    def of(cls, module: str) -> "Goal":
        return cls(f"{module}.{THEOREM}", f"{module}.statement")

    @property
    def modules(self) -> list[str]:
        return [name.partition(".")[0] for name in self]


class Refused(Exception):
    """Coq did not accept a module."""


def require_coq() -> None:
    """Raises `InputError`, saying how to install them, unless Coq and Coquelicot work."""
    if shutil.which("coqc") is None:
        raise InputError(f"--coq: coqc is not on the PATH; {_INSTALL}")
    with workspace() as space:
        try:
            space.compile("Probe", "From Coquelicot Require Rbar.\n")
        except Refused:
            raise InputError(f"--coq: Coq cannot load Coquelicot; {_INSTALL}") from None


@contextmanager
def workspace() -> Iterator["Workspace"]:
    """Nothing compiled is kept, so all that a mark rests on was checked in this run."""
    with TemporaryDirectory(prefix="gamecert-coq-") as folder:
        yield Workspace(Path(folder))


def with_imports(sources: Mapping[str, str], modules: Sequence[str]) -> list[str]:
    """These modules and all that they import, each after its imports. Some may have no source."""
    order: dict[str, None] = {}
    seen: set[str] = set()

    def visit(module: str) -> None:
        if module not in seen:
            seen.add(module)
            for other in _imported(sources.get(module, "")):
                visit(other)
            order[module] = None

    for module in modules:
        visit(module)
    return list(order)


def _imported(source: str) -> list[str]:
    return " ".join(_IMPORTS.findall(source)).split()


class Workspace:
    """A module is compiled again only when it, or something that it imports, has changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._built: dict[str, Future[None]] = {}
        self._inputs: dict[str, tuple[str, list[Future[None]]]] = {}

    def check(self, sources: Mapping[str, str], modules: Sequence[str]) -> dict[str, str | None]:
        """`check_goals` for modules that each state and prove one theorem."""
        verdicts = self.check_goals(sources, [*map(Goal.of, modules)])
        return {module: verdicts[Goal.of(module)] for module in modules}

    def check_goals(
        self,
        sources: Mapping[str, str],
        goals: Sequence[Goal],
        progress: Callable[[float, float], None] = lambda done, total: None,
    ) -> dict[Goal, str | None]:
        """For each goal: None if it is proved from the allowed axioms, or else why not."""
        order = with_imports(sources, [module for goal in goals for module in goal.modules])
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_WORKERS))
        try:
            for place, module in enumerate(order):
                source = sources.get(module, 'Goal True. fail "there is no such module". Qed.')
                # Coq itself refuses an import that goes round in a circle.
                imports = [other for other in _imported(source) if other in order[:place]]
                inputs = source, [self._built[other] for other in imports]
                if self._inputs.get(module) != inputs:
                    self._inputs[module] = inputs
                    self._built[module] = pool.submit(self._build, module, *inputs)
            for done, module in enumerate(order, 1):
                self._built[module].exception()
                progress(done, len(order) + 1)
        finally:
            pool.shutdown(cancel_futures=True)
        errors = {
            goal: str(error)
            for goal in goals
            for module in goal.modules
            if (error := self._built[module].exception())
        }
        return {**self._audit([goal for goal in goals if goal not in errors]), **errors}

    def _build(self, module: str, source: str, imports: list[Future[None]]) -> None:
        for built in imports:
            built.result()
        self.compile(module, source)

    def _audit(self, goals: list[Goal]) -> dict[Goal, str | None]:
        """Coq compiles `Admitted` and `Axiom` without complaint, so ask what the theorems assume.

        Asking is slow, so it is done for all at once, and again for each half if that fails.
        """
        if not goals:
            return {}
        theorems = ", ".join(f"(Gamecert.{a} : Gamecert.{b})" for a, b in goals)
        modules = dict.fromkeys(module for goal in goals for module in goal.modules)
        try:
            answer = self.compile(
                "Audit",
                f"From Gamecert Require {' '.join(modules)}.\n"
                f"From Coq Require Import {_AXIOMS_HOME}.\n"
                f"Definition everything := ({theorems}).\nPrint Assumptions everything.\n",
            )
            _require_allowed(answer)
        except Refused as refusal:
            if len(goals) == 1:
                return {goals[0]: str(refusal)}
            half = len(goals) // 2
            return self._audit(goals[:half]) | self._audit(goals[half:])
        return dict.fromkeys(goals)

    def compile(self, module: str, source: str) -> str:
        """What Coq printed. Raises `Refused` if the module does not compile."""
        file = f"{module}.v"
        (self.folder / file).write_text(source, encoding="utf-8")
        try:
            done = subprocess.run(
                ["coqc", "-q", "-noglob", "-w", "-all", "-Q", ".", "Gamecert", file],
                cwd=self.folder,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SECONDS_PER_FILE,
            )
        except subprocess.TimeoutExpired:
            raise Refused(f"Coq did not finish {file} in {SECONDS_PER_FILE} s") from None
        if done.returncode:
            message = " ".join(done.stderr.split()) or f"exit status {done.returncode}"
            raise Refused(f"Coq refused {file}: {message:.300}")
        return done.stdout


def _require_allowed(answer: str) -> None:
    """Each assumption starts a line, and its type is indented."""
    if answer.strip() == "Closed under the global context":
        return
    heading, _, listed = answer.partition("\n")
    names = set(re.findall(r"^[^\s:]+", listed, re.MULTILINE))
    if heading != "Axioms:" or not names:
        raise Refused(f"Coq's list of assumptions could not be read: {answer!r:.100}")
    if names - ALLOWED_AXIOMS:
        raise Refused(f"it assumes {', '.join(sorted(names - ALLOWED_AXIOMS))}")
