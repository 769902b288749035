"""The answers of `game` and `sweep`, each as one self-contained page."""

from collections.abc import Sequence
from pathlib import Path

from algorithms.market.model import Market
from algorithms.market.sweep import PhaseDiagram
from gamecert.core.files import write_file
from gamecert.report.block import Block
from gamecert.report.page import render
from gamecert.report.plotting import svg
from verify.market.plots.phases import phase_figure


def write_game_page(name: str, answer: Sequence[Block | str], path: Path) -> None:
    """A string in the answer is text that was laid out for a terminal."""
    _write(name, answer, "", path)


def write_sweep_page(
    name: str, answer: Sequence[Block], market: Market, diagram: PhaseDiagram, path: Path
) -> None:
    _write(name, answer, svg(phase_figure(market, diagram), "Best and worst WRaE against α"), path)


def _write(name: str, answer: Sequence[Block | str], picture: str, path: Path) -> None:
    # A file's name need not be valid text.
    title = name.encode(errors="replace").decode()
    write_file(path, render("market.html", name=title, answer=answer, picture=picture))
