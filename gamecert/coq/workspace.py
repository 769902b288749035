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

from gamecert.core.errors import InputError

THEOREM = "proved"
"""Each checked module has `Definition statement` and `Theorem proved : statement`."""

ALLOWED_AXIOMS = frozenset({
    "ClassicalDedekindReals.sig_forall_dec",
    "ClassicalDedekindReals.sig_not_dec",
    "Classical_Prop.classic",
    "FunctionalExtensionality.functional_extensionality_dep",
})  # fmt: skip
"""Those on which the standard library's real numbers, logarithm and integral rest."""

RESERVED = frozenset({"audit"})
"""Names, in any case, that a source may not have: the workspace writes these modules."""

SECONDS_PER_FILE = 600
_MAX_WORKERS = 4
_IMPORTS = re.compile(r"^From Gamecert Require (?:Import |Export )?([\w ]+)\.$", re.MULTILINE)
_INSTALL = (
    "install Coq and Coquelicot with `apt install coq libcoq-coquelicot` "
    "or `opam install coq coq-coquelicot`"
)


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
    """These modules and all that they import, each after its imports."""
    needed = (m for module in modules for m in (*_imported(sources, module), module))
    return list(dict.fromkeys(needed))


def _imported(sources: Mapping[str, str], module: str) -> list[str]:
    return with_imports(sources, " ".join(_IMPORTS.findall(sources[module])).split())


class Workspace:
    """A module is compiled again only when it, or something that it imports, has changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._built: dict[str, Future[None]] = {}
        self._inputs: dict[str, tuple[str, list[Future[None]]]] = {}

    def check(
        self,
        sources: Mapping[str, str],
        modules: Sequence[str],
        progress: Callable[[float, float], None] = lambda done, total: None,
    ) -> dict[str, str | None]:
        """For each module: None if it is proved from the allowed axioms, or else why not."""
        order = with_imports(sources, modules)
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_WORKERS))
        try:
            for module in order:
                source, imports = sources[module], _imported(sources, module)
                inputs = source, [self._built[other] for other in imports]
                if self._inputs.get(module) != inputs:
                    self._inputs[module] = inputs
                    self._built[module] = pool.submit(self._build, module, *inputs)
            for done, module in enumerate(order, 1):
                self._built[module].exception()
                progress(done, len(order) + 1)
        finally:
            pool.shutdown(cancel_futures=True)
        errors = {module: self._built[module].exception() for module in modules}
        verdicts = self._audit([module for module in modules if errors[module] is None])
        return {m: verdicts[m] if errors[m] is None else str(errors[m]) for m in modules}

    def _build(self, module: str, source: str, imports: list[Future[None]]) -> None:
        for built in imports:
            built.result()
        self.compile(module, source)

    def _audit(self, modules: list[str]) -> dict[str, str | None]:
        """Coq compiles `Admitted` and `Axiom` without complaint, so ask what the theorems assume.

        Asking is slow, so it is done for all at once, and again for each half if that fails.
        """
        if not modules:
            return {}
        theorems = ", ".join(f"({module}.{THEOREM} : {module}.statement)" for module in modules)
        try:
            answer = self.compile(
                "Audit",
                f"From Gamecert Require {' '.join(modules)}.\n"
                f"Definition everything := ({theorems}).\nPrint Assumptions everything.\n",
            )
            _require_allowed(answer)
        except Refused as refusal:
            if len(modules) == 1:
                return {modules[0]: str(refusal)}
            half = len(modules) // 2
            return self._audit(modules[:half]) | self._audit(modules[half:])
        return dict.fromkeys(modules)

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
