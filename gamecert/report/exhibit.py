"""Figures and tables for the report, and how they are collected."""

import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING

from gamecert.audit.catalogue import describe
from gamecert.report.block import Block
from gamecert.report.plotting import svg

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURES = "figures"
EXPERIMENTS = "experiments"


@dataclass(frozen=True, kw_only=True)
class Exhibit:
    """A figure, tables or both. It illustrates `claims`, and is no evidence for them."""

    title: str
    caption: str
    paper: str  # the first part of its claims' ids
    figure: "Figure | None" = None
    tables: Sequence[Block] = ()
    claims: Sequence[str] = ()


@dataclass
class Gallery:
    """Each exhibit with its picture as SVG, and why each module that failed did so."""

    shown: list[tuple[Exhibit, str]] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)


def modules(kind: str) -> list[str]:
    return [
        f"{package}.{module.name}"
        for package in (f"verify.market.{kind}", f"verify.trade.{kind}")
        for module in pkgutil.iter_modules(import_module(package).__path__)
        if not module.name.startswith("_")
    ]


def collect(names: Sequence[str], seed: int, progress: Callable[[float, float], None]) -> Gallery:
    gallery = Gallery()
    for done, name in enumerate(names):
        progress(done, len(names))
        try:
            for exhibit in import_module(name).exhibits(seed):
                picture = svg(exhibit.figure, exhibit.title) if exhibit.figure else ""
                gallery.shown.append((exhibit, picture))
        except Exception as error:  # A figure must not hide the audit.
            gallery.failed[name.removeprefix("verify.")] = describe(error)
    return gallery
