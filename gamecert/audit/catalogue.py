"""Finds the claims of the installed papers, or of a user's file, module or folder."""

import pkgutil
import runpy
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

from gamecert.audit.claim import DECLARED, Claim, as_claim
from gamecert.audit.consistency import require_consistent
from gamecert.audit.installed import declared_by, installed, read_paper
from gamecert.audit.neighbours import Neighbours, imports_of
from gamecert.audit.paper import Paper
from gamecert.core.errors import InputError
from gamecert.core.files import read_bytes
from gamecert.core.imports import clash, describe

Namespace: TypeAlias = Mapping[str, Any]

_MAX_BYTES = 16 * 2**20


@dataclass
class Catalogue:
    """The claims of one audit, in the order of their files and then of their lines."""

    source: str | None
    claims: dict[str, Claim] = field(default_factory=dict)
    papers: dict[str, Paper] = field(default_factory=dict)
    cited: set[str] = field(default_factory=set)
    """The papers that are not under audit. Only the steps that are used are among the claims."""
    neighbours: AbstractContextManager[Any] = field(default_factory=nullcontext)

    @property
    def audited(self) -> list[Paper]:
        return [paper for key, paper in self.papers.items() if key not in self.cited]

    def imports(self, id: str) -> AbstractContextManager[Any]:
        """The setting in which a claim's code must run."""
        paper = self.papers.get(self.claims[id].heading.paper)
        return paper.imports if paper else self.neighbours


def load(source: str | None = None) -> dict[str, Claim]:
    """The claims by id."""
    return catalogue(source).claims


def catalogue(source: str | None = None) -> Catalogue:
    """With no source, that of every installed paper. A user's files are read afresh each time."""
    loader = _Loader(Catalogue(source))
    try:
        loader.read()
        found = loader.catalogue
        if not found.claims:
            raise InputError("there is no claim in it" if source else "no paper is installed")
        own = [id for id, c in found.claims.items() if c.heading.paper not in found.cited]
        found.claims = {id: found.claims[id] for id in with_steps(found.claims, own)}
        TopologicalSorter({id: c.heading.depends_on for id, c in found.claims.items()}).prepare()
        require_consistent(found.claims, found.audited, loader.broken)
    except CycleError as error:
        cause = f"the argument is circular: {' ← '.join(error.args[1])}"
    except InputError as error:
        cause = str(error)
    else:
        return found
    raise InputError(cause if source is None else f"{source}: {cause}")


def with_steps(claims: Mapping[str, Claim], ids: Iterable[str]) -> list[str]:
    """These ids and all that they rest on, in the catalogue's order."""
    needed = list(ids)
    for id in needed:
        needed += (s for s in claims[id].heading.depends_on if s in claims and s not in needed)
    return [id for id in claims if id in needed]


def with_repairs(claims: Mapping[str, Claim], ids: Iterable[str]) -> list[str]:
    """These ids, their steps and their repairs, and so on."""
    chosen = with_steps(claims, ids)
    repairs = {claims[id].heading.repair or id for id in chosen} & (claims.keys() - set(chosen))
    return with_repairs(claims, [*chosen, *repairs]) if repairs else chosen


class _Loader:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.broken: set[str] = set()  # the papers with a file that could not be loaded
        self._seen: set[int] = set()

    def read(self) -> None:
        source = self.catalogue.source
        if source is None:
            return self._papers(installed())
        path = Path(source)
        if source.endswith(".py"):
            return self._file(path)
        if source and (targets := declared_by(path)):
            neighbours = self._beside(path / "src" if (path / "src").is_dir() else path)
            return self._papers(targets, neighbours)
        if "/" in source and (path / "__init__.py").is_file():
            return self._file(path / "__init__.py")
        if "/" in source and path.is_dir():
            path = path.resolve()
            neighbours, source = self._beside(path.parent), path.name
        elif "/" in source or (path.is_file() and path.suffix):
            raise InputError("claims are in a .py file" if path.exists() else "no such folder")
        else:
            neighbours = self._beside(Path.cwd())
        if not neighbours.add(source, whole=True) and (targets := _installed_as(source)):
            return self._papers(targets)
        return self._own(neighbours, lambda: _declaring(source))

    def _file(self, path: Path) -> None:
        """A file is run as a script, unless it needs the package that it is in."""
        if not path.is_file():
            raise InputError("no such file")
        read_bytes(path, _MAX_BYTES)
        path = path.resolve()
        root = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
        parts = path.relative_to(root).with_suffix("").parts
        wanted = {name.partition(".")[0] for name in imports_of(path)}
        if len(parts) > 1 and (wanted & {"", parts[0]} or path.stem in ("paper", "__init__")):
            neighbours, module = self._beside(root), ".".join(parts).removesuffix(".__init__")
            neighbours.add(module)
            return self._own(neighbours, lambda: _declaring(module))
        neighbours = self._beside(path.parent)
        neighbours.add_imports_of(path)
        return self._own(neighbours, lambda: runpy.run_path(str(path)))

    def _beside(self, folder: Path) -> Neighbours:
        self.catalogue.neighbours = neighbours = Neighbours(folder)
        return neighbours

    def _own(self, neighbours: Neighbours, run: Callable[[], Namespace]) -> None:
        with neighbours:
            try:
                namespace = run()
            except (Exception, SystemExit) as error:
                raise InputError(describe(error)) from None
        if isinstance(paper := namespace.get("PAPER"), Paper):
            self._add([replace(paper, namespace=namespace, imports=neighbours)])
        else:
            with neighbours:
                self._collect(None, [namespace], _walk(namespace))

    def _papers(self, targets: Mapping[str, str], neighbours: Neighbours | None = None) -> None:
        papers = []
        for key, target in targets.items():
            if neighbours:
                neighbours.add(target.partition(":")[0])
            with neighbours or nullcontext():
                paper = read_paper(key, target, own=neighbours is not None)
            papers.append(replace(paper, imports=neighbours or nullcontext()))
        self._add(papers)

    def _add(self, papers: list[Paper]) -> None:
        """The cited papers come last in the catalogue, but their claims are found first."""
        known = self.catalogue.papers
        known.update((paper.key, paper) for paper in papers)
        for paper in papers:
            for key in paper.cites:
                if key not in known:
                    if key not in (targets := installed()):
                        raise InputError(f"{paper.key} cites {key}, which is not installed")
                    known[key] = read_paper(key, targets[key])
                    papers.append(known[key])
                    self.catalogue.cited.add(key)
        for key in TopologicalSorter({paper.key: paper.cites for paper in papers}).static_order():
            paper = known[key]
            if isinstance(paper.imports, Neighbours):
                generators = (target.partition(":")[0] for target in paper.coq_generated.values())
                for name in (*paper.claims, *paper.figures, *paper.experiments, *generators):
                    paper.imports.add(paper.module(name))
            with paper.imports:
                if paper.claims or not paper.package:
                    self._collect(paper, [paper.namespace], map(paper.module, paper.claims))
                else:
                    self._collect(paper, [], _walk(vars(import_module(paper.package))))
                    self._collect(paper, [paper.namespace], [])
        order = list(known)
        claims = sorted(self.catalogue.claims.values(), key=lambda c: order.index(c.heading.paper))
        self.catalogue.claims = {claim.heading.id: claim for claim in claims}

    def _collect(self, paper: Paper | None, loaded: list[Namespace], names: Iterable[str]) -> None:
        claims = self.catalogue.claims
        for namespace in (*loaded, *(self._module(paper, name) for name in names)):
            for found in (*namespace.get(DECLARED, ()), *namespace.values()):
                if not isinstance(found, Claim) or id(found) in self._seen:
                    continue
                if found.heading.id in claims:
                    raise InputError(f"two claims have the id {found.heading.id}")
                self._seen.add(id(found))
                found.bindings.collect()
                claims[found.heading.id] = found.of(paper) if paper else found

    def _module(self, paper: Paper | None, name: str) -> Namespace:
        try:
            return vars(import_module(name))
        except (Exception, SystemExit) as error:
            if isinstance(error, ImportError) and (line := clash(error)):
                raise InputError(line) from None
            self.broken.add(paper.key if paper else "")
            return {name: as_claim(_raising(error), name.encode("ascii", "ignore").decode())}


def _installed_as(source: str) -> dict[str, str]:
    """The installed papers with this key, or inside this package."""
    return {
        key: target
        for key, target in installed().items()
        if key == source or target.replace(":", ".").startswith(f"{source}.")
    }


def _declaring(name: str) -> Namespace:
    """A module's variables. A package may declare its paper in paper.py."""
    module = import_module(name)
    if hasattr(module, "__path__") and not hasattr(module, "PAPER") and find_spec(f"{name}.paper"):
        inner = import_module(f"{name}.paper")
        module = inner if isinstance(getattr(inner, "PAPER", None), Paper) else module
    return vars(module)


def _walk(namespace: Namespace) -> Iterator[str]:
    """The modules inside a package."""
    found = pkgutil.walk_packages(namespace.get("__path__", []), f"{namespace['__name__']}.")
    return (module.name for module in found if not module.name.endswith(".__main__"))


def _raising(error: BaseException) -> Callable[[], None]:
    def broken() -> None:
        """This file of claims could not be loaded."""
        raise error

    return broken
