"""Figures and tables for the report, and how they are collected."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING

from gamecert.audit.macros import expand
from gamecert.audit.paper import Paper
from gamecert.core.imports import describe
from gamecert.report.block import Block
from gamecert.report.plotting import responsive_svg

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """A figure, tables or both. It illustrates `claims`, and is no evidence for them."""

    title: str
    caption: str
    paper: str = ""  # set when it is collected
    figure: "Figure | None" = None
    tables: Sequence[Block] = ()
    claims: Sequence[str] = ()


@dataclass
class Gallery:
    """Each exhibit with its picture as SVG, and why each module that failed did so."""

    shown: list[tuple[Exhibit, str]] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)


def collect(
    modules: Sequence[tuple[Paper, str]], seed: int, progress: Callable[[float, float], None]
) -> Gallery:
    gallery = Gallery()
    for done, (paper, name) in enumerate(modules):
        progress(done, len(modules))
        with paper.imports:
            try:
                for made in import_module(paper.module(name)).exhibits(seed):
                    caption = expand(made.caption, paper.macros)
                    picture = responsive_svg(made.figure, made.title) if made.figure else ""
                    gallery.shown.append((replace(made, paper=paper.key, caption=caption), picture))
            except Exception as error:  # A figure must not hide the audit.
                gallery.failed[f"{paper.key}.{name}"] = describe(error)
    return gallery
