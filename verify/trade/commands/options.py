"""The options that say how to read a file of valuations."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from typing import Annotated

from typer import Option

from gamecert.cli.common import number
from instances.trade.columns import ColumnsError


def _column(help: str) -> object:
    return Option(metavar="NAME", help=help, rich_help_panel="Columns of the file")


Range = Annotated[
    tuple[str, str] | None,
    Option("--range", metavar="LOW HIGH", help="Rescale valuations from this range to [0, 1]."),
]
SellerColumn = Annotated[str | None, _column("The sellers' valuations, if not in `seller`.")]
BuyerColumn = Annotated[str | None, _column("The buyers' valuations, if not in `buyer`.")]
SideColumn = Annotated[str | None, _column("With a row for each trader: seller or buyer.")]
ValueColumn = Annotated[str | None, _column("With a row for each trader: the valuation.")]
RoundColumn = Annotated[
    list[str] | None, _column("With a row for each trader: the round. Repeat it if it takes two.")
]


def range_ends(ends: tuple[str, str] | None) -> tuple[Fraction, Fraction] | None:
    return ends and (number("--range", ends[0]), number("--range", ends[1]))


@contextmanager
def showing_options() -> Iterator[None]:
    """Advice about columns names the command's options, and not the API's arguments."""
    try:
        yield
    except ColumnsError as error:
        raise error.for_command() from None
