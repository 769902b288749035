"""Runs Coq on a folder of sources, and decides what it has accepted. Trusted."""

import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeAlias

from gamecert.core.errors import InputError

Progress: TypeAlias = Callable[[float, float], None]

THEOREM = "proved"
"""An exported module has `Definition statement` and `Theorem proved : statement`."""

ALLOWED_AXIOMS = frozenset(
    {"sig_forall_dec", "sig_not_dec", "classic", "functional_extensionality_dep"}
)
"""Those on which the standard library's real numbers, logarithm and integral rest."""

_AXIOMS_HOME = "ClassicalDedekindReals Classical_Prop FunctionalExtensionality"
"""Only these are imported when Coq is asked, so any other axiom is printed with a prefix."""

RESERVED = frozenset({"audit", "sharedlemmas"})
"""Names, in any case, that a source may not have: a run writes these modules."""

SECONDS_PER_FILE = 600
_MAX_WORKERS = 4
_COLLECTOR = "s=1M,o=400,i=32M,O=1000000"  # A quarter quicker than Coq's own settings.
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
            for other in imported(sources.get(module, "")):
                visit(other)
            order[module] = None

    for module in modules:
        visit(module)
    return list(order)


def imported(source: str) -> list[str]:
    return " ".join(_IMPORTS.findall(source)).split()


@dataclass(eq=False)
class _Build:
    source: str
    imports: list["_Build"]
    finished: bool = False
    refusal: str | None = None


class Workspace:
    """A module is compiled again only when it, or something that it imports, has changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._builds: dict[str, _Build] = {}

    def check(self, sources: Mapping[str, str], modules: Sequence[str]) -> dict[str, str | None]:
        """`check_goals` for modules that each state and prove one theorem."""
        verdicts = self.check_goals(sources, [*map(Goal.of, modules)])
        return {module: verdicts[Goal.of(module)] for module in modules}

    def check_goals(
        self,
        sources: Mapping[str, str],
        goals: Sequence[Goal],
        progress: Progress = lambda done, total: None,
    ) -> dict[Goal, str | None]:
        """For each goal: None if it is proved from the allowed axioms, or else why not."""
        order = with_imports(sources, [module for goal in goals for module in goal.modules])
        stale = {}
        for place, module in enumerate(order):
            source = sources.get(module, 'Goal True. fail "there is no such module". Qed.')
            # Coq itself refuses an import that goes round in a circle.
            imports = [self._builds[other] for other in imported(source) if other in order[:place]]
            old = self._builds.get(module)
            if not (old and old.finished and (old.source, old.imports) == (source, imports)):
                stale[module] = self._builds[module] = _Build(source, imports)
        self._build_all(stale, progress)
        errors = {
            goal: refusal
            for goal in goals
            for module in goal.modules
            if (refusal := self._builds[module].refusal) is not None
        }
        return {**self._audit([goal for goal in goals if goal not in errors]), **errors}

    def _build_all(self, builds: dict[str, _Build], progress: Progress) -> None:
        """Of those that are ready, start the one with the longest chain of work after it."""
        ahead = Counter[_Build]()
        for build in reversed(builds.values()):
            ahead[build] += len(build.source)
            for other in build.imports:
                ahead[other] = max(ahead[other], ahead[build])
        waiting = sorted(builds, key=lambda module: -ahead[builds[module]])
        running: set[Future[None]] = set()
        workers = min(os.cpu_count() or 1, _MAX_WORKERS)
        with ThreadPoolExecutor(workers) as pool:
            while waiting or running:
                ready = [m for m in waiting if all(other.finished for other in builds[m].imports)]
                for module in ready[: workers - len(running)]:
                    waiting.remove(module)
                    running.add(pool.submit(self._build, module, builds[module]))
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    future.result()
                progress(len(builds) - len(waiting) - len(running), len(builds) + 1)

    def _build(self, module: str, build: _Build) -> None:
        build.refusal = next((b.refusal for b in build.imports if b.refusal is not None), None)
        try:
            if build.refusal is None:
                self.compile(module, build.source)
        except Refused as refusal:
            build.refusal = str(refusal)
        build.finished = True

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
                env={"OCAMLRUNPARAM": _COLLECTOR, **os.environ},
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
