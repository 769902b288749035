"""Plants one fault in a copy of the source, and runs the audit on that copy."""

import os
import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def fault_lists(folder=HERE):
    paths = sorted(folder.glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text())["fault"] for path in paths}


def copy_source(folder):
    shutil.copy(ROOT / "pyproject.toml", folder)
    for package in ("algorithms", "instances", "verify", "gamecert"):
        shutil.copytree(
            ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__")
        )


@contextmanager
def planted(folder, fault):
    path = folder / fault["file"]
    original = path.read_text()
    assert original.count(fault["old"]) == 1, f"{fault['name']}: `old` must occur exactly once"
    path.write_text(original.replace(fault["old"], fault["new"]))
    try:
        yield
    finally:
        path.write_text(original)


def audit(folder, *options):
    """`python -m` puts the working folder first on the path, so the copy is what runs."""
    return subprocess.run(
        [sys.executable, "-m", "verify", "all", *options],
        cwd=folder,
        # Python's bytecode cache would miss an edit of equal length within one second.
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
        timeout=900,
    )
