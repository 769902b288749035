"""No command loses a user's data by writing its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

LEARNER = """
import tuning

class Mine:
    def post(self):
        import late
        try:
            return float(open("price.txt").read())
        except Exception:
            return 0
    def observe(self, feedback):
        pass
"""
MINIMAX = "minimax", "v.csv", "--rounds", "1", "--certificate"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    files = {"mine.py": LEARNER, "tuning.py": "", "late.py": "", "price.txt": "0.5"}
    for name, text in (files | {"v.csv": "seller,buyer,probability\n0,1/2,1\n"}).items():
        Path(name).write_text(text)
    cli("example", "copycat", "--out", "m.toml")
    Path("here").symlink_to(".")
    for name in ("v.csv", "m.toml"):
        Path(f"soft-{name}.svg").symlink_to(name)
        Path(f"hard-{name}.svg").hardlink_to(name)
    yield
    sys.modules.pop("tuning", None)


def contents():
    return {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"trade v.csv --learner mine:Mine --csv {name}" for name in ("mine.py", "here/mine.py")),
        *(f"trade v.csv --learner mine.py:Mine --csv {name}" for name in ("tuning.py", "late.py")),
        "trade v.csv --learner mine:Mine --csv price.txt",
        "trade v.csv --plot hard-v.csv.svg",
        "trade v.csv --plot out.svg --csv here/OUT.svg",
        "table v.csv --plot soft-v.csv.svg",
        "minimax soft-v.csv.svg --rounds 1 --certificate hard-v.csv.svg",
        "learn m.toml --csv hard-m.toml.svg",
        "sweep m.toml --plot hard-m.toml.svg",
        "game m.toml --html here/here/m.toml",
        "game m.toml --certificate a.json --export A.json",
    ],
)
def test_no_output_replaces_an_input_or_another_output(cli, arguments):
    before = contents()
    run = cli(*arguments.split())
    assert run.status == 2 and "already used" in run.err
    assert contents() == before


def test_an_earlier_output_is_replaced(cli):
    for _ in range(2):
        assert cli("trade", "v.csv", "--learner", "mine:Mine", "--csv", "out.csv").status == 0


@pytest.mark.parametrize(
    "ending", ["/dev/stdout >> log", "/dev/stderr 2>> log", "/dev/fd/5 5>> log", "log >> log"]
)
def test_a_log_is_appended_to(ending):
    Path("log").write_text("earlier\n")
    command = sys.executable, "-m", "gamecert", "game", "m.toml", "--certificate"
    subprocess.run(["sh", "-c", f'"$@" {ending}', "-", *command], check=True, capture_output=True)
    earlier, certificate, *_ = Path("log").read_text().splitlines()
    assert earlier == "earlier" and "statement" in json.loads(certificate)


@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_its_link(cli, mode):
    kept = Path("k" * 250)
    kept.touch()
    kept.chmod(mode)
    Path("link").symlink_to(kept)
    assert cli(*MINIMAX, "link").status == 0
    assert Path("link").is_symlink() and kept.stat().st_mode & 0o777 == mode
    assert "statement" in kept.read_text()


def test_a_new_file_follows_the_umask(cli):
    previous = os.umask(0o027)
    try:
        cli(*MINIMAX, "new")
    finally:
        os.umask(previous)
    assert Path("new").stat().st_mode & 0o777 == 0o640
