import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from gamecert.core.errors import InputError
from gamecert.report.plotting import INK, legend, line_style, new_figure, save, svg

NAMES = ["_mine", r"$\frac{ costs $5", "<script>&", "数据", f"a\x00{INK}"]


def example():
    with new_figure() as (figure, (axes,)):
        for index, name in enumerate(NAMES):
            axes.loglog([1, 10**6], [1, 10 ** (index + 1)], label=name, **line_style(index))
        legend(axes)
    return figure


@pytest.mark.filterwarnings("error")
def test_users_text_stays_text_and_the_ink_follows_the_page():
    element = svg(example(), 'a "plot"')
    root = ElementTree.fromstring(element)
    texts = {text.strip() for text in root.itertext()}
    assert {name.replace("\x00", "\ufffd") for name in NAMES} | {"10⁶"} <= texts
    assert root.get("aria-label") == 'a "plot"'
    assert "currentColor" in element and element.count(INK) == 1
    assert "mathdefault" not in element and "#ffffff" not in element


@pytest.mark.parametrize(
    ("suffix", "magic"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")]
)
def test_files_are_reproducible(tmp_path, suffix, magic):
    first, second = tmp_path / f"a.{suffix}", tmp_path / f"b.{suffix}"
    save(example(), first)
    save(example(), second)
    assert first.read_bytes().startswith(magic)
    assert first.read_bytes() == second.read_bytes()


def test_an_unknown_suffix_writes_nothing(tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        save(example(), tmp_path / "plot.bmp")
    assert not list(tmp_path.iterdir())


def test_neighbouring_lines_differ_in_more_than_colour():
    assert len({str(line_style(index)["linestyle"]) for index in range(5)}) == 5


def test_quiet_without_a_home_and_without_global_state(tmp_path):
    (tmp_path / "file").touch()
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "MPL"))}
    script = """
import sys
from gamecert.report.plotting import new_figure, svg
with new_figure() as (figure, _): pass
svg(figure)
import matplotlib
assert matplotlib.rcParams["text.parse_math"] and "matplotlib.pyplot" not in sys.modules
"""
    environment["HOME"] = str(tmp_path / "file" / "home")
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
