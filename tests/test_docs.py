"""Runs every example in the documentation, each page from top to bottom in an empty folder.

A `python` block is executed. In a `console` block each `$` line is run, and the lines below it
must appear in its output. A block with a title is written to the file of that name.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def name(page):
    return str(page.relative_to(ROOT))


def squeezed(text):
    return " ".join(text.split())


def run_session(text, folder):
    for entry in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
        line, *shown = entry.splitlines()
        program, *arguments = shlex.split(line, comments=True)
        command = {"gamecert": [sys.executable, "-m", "verify"], "python": [sys.executable]}[
            program
        ]
        environment = os.environ | {"COLUMNS": "100", "PYTHONPATH": str(ROOT)}
        run = subprocess.run(
            [*command, *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        output = run.stdout + run.stderr
        status = re.search(r"# exits (\d)$", line)
        assert run.returncode == (int(status[1]) if status else 0), f"{line}\n{output}"
        for expected in shown:
            if expected.strip() != "...":
                assert squeezed(expected) in squeezed(output), f"{line}\n{output}"


def runnable(page):
    return any(kind in ("python", "console") for kind, _, _ in BLOCK.findall(page.read_text()))


@pytest.fixture
def working_folder(tmp_path, monkeypatch):
    """Two pages may give the same name to different modules."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for path in tmp_path.glob("*.py"):
        sys.modules.pop(path.stem, None)


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=name)
def test_examples_run(page, tmp_path, working_folder):
    namespace = {"__name__": "example"}
    for kind, title, text in BLOCK.findall(page.read_text()):
        if title:
            (tmp_path / title).write_text(text)
        elif kind == "python":
            exec(compile(text, name(page), "exec", dont_inherit=True), namespace)
        elif kind == "console":
            run_session(text, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []
