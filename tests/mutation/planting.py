"""Plants one fault in a copy of the source, and runs the audit on that copy."""

import shutil
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def fault_lists(folder=HERE):
    paths = sorted(folder.glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text())["fault"] for path in paths}


def copy_source(folder, source=ROOT):
    """With its bytecode. Run it with -B: a time stamp would miss two edits within one second."""
    shutil.copy(source / "pyproject.toml", folder)
    for package in ("algorithms", "instances", "verify", "gamecert"):
        shutil.copytree(source / package, folder / package)


@contextmanager
def planted(folder, fault):
    """Gives the fault's first line."""
    path = folder / fault["file"]
    original = path.read_text()
    assert original.count(fault["old"]) == 1, f"{fault['name']}: `old` must occur exactly once"
    path.write_text(original.replace(fault["old"], fault["new"]))
    try:
        yield original.partition(fault["old"])[0].count("\n") + 1
    finally:
        path.write_text(original)


def audit(folder, *options):
    """`python -m` puts the working folder first on the path, so the copy is what runs."""
    return subprocess.run(
        [sys.executable, "-B", "-m", "verify", "all", *options],
        cwd=folder,
        capture_output=True,
        text=True,
        timeout=900,
    )


def suspects(folder, file, line):
    """The claims that seem to fail in the copy. Each is looked for only when it is asked for."""
    command = [sys.executable, "-B", "-c", (HERE / "suspects.py").read_text(), file, str(line)]
    with subprocess.Popen(
        command, cwd=folder, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, text=True
    ) as search:
        try:
            for id in search.stdout:
                yield id.strip()
                print(file=search.stdin, flush=True)
        finally:
            search.kill()
