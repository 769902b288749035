"""Loads the class that `--learner MODULE:NAME` names. Unlike a data file, this runs as code."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from algorithms.trade.custom import describe
from algorithms.trade.learners import Learner
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt


def load_learner(text: str) -> Learner | Callable[..., Any]:
    """NAME from a Python file, a module in the working folder, or an installed module."""
    source, _, name = text.rpartition(":")
    path = Path(source if source.endswith(".py") else f"{source}.py").absolute()
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # For the modules beside it.
    try:
        if source.endswith(".py") or path.is_file():
            # Workers cannot import this name, so the class is sent to them whole.
            module = sys.modules["_learner"] = ModuleType("_learner")
            module.__file__ = str(path)
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
        else:
            module = import_module(source)
    except (Exception, SystemExit) as error:
        raise InputError(f"--learner: cannot load {excerpt(source)}: {describe(error)}") from None
    finally:
        sys.modules.pop("_learner", None)
    if not hasattr(module, name):
        raise InputError(f"--learner: {excerpt(source)} defines no {excerpt(name)}")
    learner: Learner | Callable[..., Any] = getattr(module, name)
    return learner


@contextmanager
def printing_to_stderr() -> Iterator[None]:
    """Keep what a learner prints, here or in a worker, out of the command's own output."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(saved, 1)
        os.close(saved)
