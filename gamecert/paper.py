"""What a paper declares, and what its figures and generated Coq files are made with.

PAPER = Paper(key="tolls", citation="Pigou, The Economics of Welfare", main_results=["tolls.poa"])

Its claims come from `gamecert.claims`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gamecert.audit.assumptions import Textbook
from gamecert.audit.paper import Paper, RootCause

if TYPE_CHECKING:
    from gamecert.coq.generate import coq_definition, coq_module
    from gamecert.report.block import Block
    from gamecert.report.build import write_report
    from gamecert.report.exhibit import Exhibit
    from gamecert.report.plotting import INK, legend, line_style, new_figure

__all__ = [
    "INK", "Block", "Exhibit", "Paper", "RootCause", "Textbook", "coq_definition", "coq_module",
    "legend", "line_style", "new_figure", "write_report",
]  # fmt: skip

# Each command of a paper reads its declaration first, so the rest is imported on first use.
_HOMES = {
    "Block": "report.block",
    "write_report": "report.build",
    "Exhibit": "report.exhibit",
    **dict.fromkeys(("INK", "legend", "line_style", "new_figure"), "report.plotting"),
    **dict.fromkeys(("coq_definition", "coq_module"), "coq.generate"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"gamecert.{_HOMES[name]}"), name)
