"""Loads the learner that `MODULE:NAME` names. Unlike a data file, this runs as code."""

import random
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np

from algorithms.trade.custom import reported
from algorithms.trade.learners import Learner, Named
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt

_PACKAGES = "algorithms", "instances", "verify"


def load_learner(text: str, seed: int) -> Learner | Named:
    """NAME from a Python file, a module in the working folder, or an installed module."""
    source, _, name = text.rpartition(":")
    path = Path(source if source.endswith(".py") else f"{source}.py").absolute()
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # For the modules beside it.
    random.seed(seed)  # The module may draw numbers as it loads.
    np.random.seed(seed % 2**32)
    hidden = [ours for ours in _PACKAGES if path.with_name(f"{ours}.py").is_file()]
    clash = "".join(f" (gamecert's package hides {ours}.py; rename it)" for ours in hidden)
    with reported(lambda: f"--learner: cannot load {excerpt(source)}{clash}"):
        module = (
            _run_file(path) if source.endswith(".py") or path.is_file() else import_module(source)
        )
    if not hasattr(module, name):
        raise InputError(f"--learner: {excerpt(source)} defines no {excerpt(name)}")
    found = getattr(module, name)
    return found if isinstance(found, Learner) else Named(name, found)


def _run_file(path: Path) -> ModuleType:
    # No other process can import this name, so pickling sends the learner whole.
    module = sys.modules["_learner"] = ModuleType("_learner")
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    finally:
        del sys.modules["_learner"]
    return module
