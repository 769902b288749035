"""The exact expected-GFT and feedback regions of a finite distribution of valuations."""

from gamecert.core.imports import require_unhidden

require_unhidden("algorithms", "instances", "verify")

from algorithms.trade.cells import Cell, Interval, cells
from algorithms.trade.distribution import SIGNALS, Atom
from algorithms.trade.family import Family, family
from algorithms.trade.polynomial import Polynomial, parameter
from algorithms.trade.regions import Box, Posted, Region, Table, gft_table, is_informative, post
from instances.trade.distribution_file import read_distribution
from instances.trade.eight_point import eight_point
from verify.trade.plots.table_latex import latex_table
from verify.trade.plots.triangle import plot_table, triangle_figure

__all__ = [
    "SIGNALS",
    "Atom",
    "Box",
    "Cell",
    "Family",
    "Interval",
    "Polynomial",
    "Posted",
    "Region",
    "Table",
    "cells",
    "eight_point",
    "family",
    "gft_table",
    "is_informative",
    "latex_table",
    "parameter",
    "plot_table",
    "post",
    "read_distribution",
    "triangle_figure",
]
