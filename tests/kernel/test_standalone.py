"""The kernel as a program and as a library: it needs nothing else, and alone makes theorems."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gamecert import kernel
from gamecert.kernel.__main__ import main
from gamecert.kernel.certificate import CHECKERS, Theorem, check, check_file
from tests.kernel.proofs import PROOFS
from tests.kernel.writing import forall

KERNEL = Path(kernel.__file__).parent
STORED = Path(__file__).parent / "format_1"


@pytest.mark.parametrize("kind", CHECKERS)
def test_a_stored_certificate_of_each_kind_is_still_accepted(kind):
    """Users keep their certificates. Add a file for a new kind, and never change an old one."""
    stored = min(STORED.parent.glob(f"format_*/{kind}.json"))
    assert check_file(stored).statement["kind"] == kind


@pytest.mark.parametrize("kind", ["forall", "exists"])
def test_format_2_is_still_accepted(kind):
    assert check_file(STORED.parent / "format_2" / f"{kind}.json").statement["kind"] == kind


def test_it_runs_without_site_packages_on_an_ascii_terminal():
    run = subprocess.run(
        [sys.executable, "-S", "-m", "verify.kernel", STORED],
        cwd=KERNEL.parents[1],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (0, "")
    assert run.stdout.endswith(f"{len(list(STORED.iterdir()))} accepted, 0 rejected\n")


@pytest.mark.parametrize("file", sorted(KERNEL.rglob("*.py")), ids=lambda file: file.name)
def test_it_imports_the_standard_library_and_itself_only(file):
    modules = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            modules.append("." * node.level + (node.module or ""))
    foreign = [name for name in modules if name.split(".")[0] not in sys.stdlib_module_names]
    assert [name for name in foreign if not name.startswith("gamecert.kernel.")] == []


def test_only_the_kernel_makes_a_theorem():
    with pytest.raises(TypeError, match="only the kernel"):
        Theorem(object(), "{}", "1 < 0")
    with pytest.raises(TypeError, match="only the kernel"):
        type("Forged", (Theorem,), {})


def test_a_theorem_keeps_its_statement():
    certificate = forall("", [], "(< 0 1)")
    theorem = check(certificate)
    certificate["statement"]["goal"][1] = theorem.statement["goal"][1] = "2"
    assert theorem.statement["goal"] == ["<", "0", "1"]


def test_exit_status(tmp_path, capsys):
    assert main([]) == main([str(tmp_path)]) == main([str(tmp_path / "absent.json")]) == 2
    (tmp_path / "folder.json").mkdir()
    (tmp_path / "folder.json" / "true.json").write_text(json.dumps(PROOFS["linear"]))
    assert main([str(tmp_path)]) == 0
    (tmp_path / "false.json").write_text(json.dumps(forall("", [], "(< 1 0)")))
    assert main([str(tmp_path)]) == 1
    assert capsys.readouterr().out.endswith("1 accepted, 1 rejected\n")


def test_a_file_name_cannot_forge_a_line(tmp_path, capsys):
    (tmp_path / "a\naccepted \x1b[2Kb.json").write_text("{}")
    assert main([str(tmp_path)]) == 1
    assert capsys.readouterr().out.splitlines()[0].endswith("a?accepted ?[2Kb.json")
