"""The cache of machine code never gives a stale, damaged or foreign version."""

import os
import subprocess
import sys

import pytest

MODULES = {
    "constants/rates.py": "RATE = 2\n",
    "library/parts.py": (
        "from constants.rates import RATE\nfrom gamecert.core.formula import jitable\n"
        "@jitable\ndef scale(x):\n    return RATE * x\n"
    ),
    "main.py": (
        "import sys\nfrom library import parts\nfrom gamecert.core.compiled import compiled\n"
        "def total(x):\n    return parts.scale(x) + 1\n"
        "print(*(compiled(total)(eval(x)) for x in sys.argv[1:]))\n"
    ),
}


@pytest.fixture
def start(tmp_path):
    for name, text in MODULES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)

    def run(*arguments, **variables):
        environment = os.environ | {"GAMECERT_CACHE": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-B", tmp_path / "main.py", *arguments]
        return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)

    return run


def output(process):
    return process.communicate()[0].split()


def test_two_processes_fill_it_at_once_and_damage_is_rebuilt(start, tmp_path):
    both = start("3", "0.25"), start("0.25", "3")
    assert list(map(output, both)) == [["7", "1.5"], ["1.5", "7"]]
    first, second = (tmp_path / "cache").rglob("*.nbc")
    first.write_bytes(second.read_bytes())  # whole, but of the other signature
    second.write_bytes(second.read_bytes()[:100])
    assert output(start("3", "0.25")) == ["7", "1.5"]
    assert "loaded" in output(start("3", NUMBA_DEBUG_CACHE="1"))


def test_an_edit_to_a_constant_of_a_callee_in_another_package(start, tmp_path):
    assert output(start("3")) == ["7"]
    (tmp_path / "constants/rates.py").write_text("RATE = 5\n")
    assert output(start("3")) == ["16"]


def test_with_the_compiler_switched_off(start):
    assert output(start("3", NUMBA_DISABLE_JIT="1")) == ["7"]
