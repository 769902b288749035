"""Lets a user's claims import the modules beside them, whatever else has those names.

Python keeps one module for each name in a process. So the neighbours are swapped in while the
user's code runs, and out again for anyone else's.
"""

import ast
import linecache
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from gamecert.core.errors import InputError
from gamecert.core.imports import ROOT


class _FreshLoader(SourceFileLoader):
    """Cached bytecode would miss an edit that keeps a file's size within one second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class Neighbours:
    """Inside `with`, each module of `folder` that the user's code imports wins over any other.

    One that it does not import hides nothing, so a stray `random.py` does no harm.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._names: set[str] = set()
        self._own: dict[str, ModuleType] = {}
        self._hidden: dict[str, ModuleType] = {}
        self._before: set[str] = set()
        linecache.checkcache()

    def add(self, module: str, *, whole: bool = False) -> bool:
        """Take in this module and those that it imports, if it is in the folder.

        With `whole`, a plain folder of that name counts, whatever is in it.
        """
        name = module.partition(".")[0]
        if name not in self._names and (files := self._files(module, whole)):
            if name in sys.stdlib_module_names or name == "gamecert":
                raise InputError(f"{files[0]} hides Python's own module `{name}`; rename it")
            self._names.add(name)
            for file in files:
                self.add_imports_of(file)
        return name in self._names

    def add_imports_of(self, file: Path) -> None:
        for module in imports_of(file):
            self.add(module)

    def _files(self, module: str, whole: bool) -> list[Path]:
        name, *inner = module.split(".")
        package, file = self.folder / name, self.folder / f"{name}.py"
        if not name.isidentifier() or name not in {path.stem for path in self.folder.iterdir()}:
            return []  # The listing has the exact case, which a disk may ignore.
        if (package / "__init__.py").is_file():
            return [] if self.folder == ROOT else sorted(package.rglob("*.py"))
        if file.is_file():
            return [file]
        # A plain folder is a package too, but it may be one of data with a library's name.
        wanted = package.joinpath(*inner[:1])
        is_there = (inner or whole) and (wanted.is_dir() or wanted.with_suffix(".py").is_file())
        return sorted(package.rglob("*.py")) if is_there and name != "gamecert" else []

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] not in self._names:
            return None
        folder = next(iter(path)) if path else str(self.folder)
        return FileFinder(folder, (_FreshLoader, [".py"])).find_spec(name)

    def __enter__(self) -> None:
        self._hidden = self._take_out()
        sys.modules.update(self._own)
        self._before = set(sys.modules)
        sys.meta_path.insert(0, self)
        sys.path.append(str(self.folder))  # for an import by a computed name

    def __exit__(self, *error: object) -> None:
        sys.meta_path.remove(self)
        sys.path[:] = _without_last(sys.path, str(self.folder))
        for name in sys.modules.keys() - self._before:
            file = getattr(sys.modules[name], "__file__", None)
            if file and Path(file) == self.folder / f"{name}.py" and self.folder != ROOT:
                self._names.add(name)
        self._own = self._take_out()
        sys.modules.update(self._hidden)

    def _take_out(self) -> dict[str, ModuleType]:
        names = [name for name in sys.modules if name.partition(".")[0] in self._names]
        return {name: sys.modules.pop(name) for name in names}


def _without_last(items: list[str], item: str) -> list[str]:
    last = max((place for place, other in enumerate(items) if other == item), default=None)
    return [other for place, other in enumerate(items) if place != last]


def imports_of(file: Path) -> Iterator[str]:
    """The modules that its statements import. A relative one starts with a dot."""
    try:
        tree = ast.parse(file.read_bytes())
    except (SyntaxError, ValueError, OSError, RecursionError):  # Running it will say why.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            yield from (f"{module}.{alias.name}" for alias in node.names)
