"""`table`: what every pair of prices earns and reveals under a finite distribution."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from gamecert.cli.common import JsonFlag, number, print_json
from gamecert.cli.outputs import check_outputs
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from verify.trade.commands import options

if TYPE_CHECKING:
    from algorithms.trade.family import Family


def command(
    file: Annotated[
        Path, typer.Argument(help="CSV with the columns seller, buyer and probability.")
    ],
    at: Annotated[
        tuple[str, str] | None, Option(metavar="P Q", help="Evaluate one pair of prices only.")
    ] = None,
    setting: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="Fix the parameter.")
    ] = None,
    latex: Annotated[bool, Option("--latex", help="Print LaTeX and nothing else.")] = False,
    plot: Annotated[
        Path | None, Option(help="Draw the price triangle to a .png, .svg or .pdf.")
    ] = None,
    seller_column: options.SellerColumn = None,
    buyer_column: options.BuyerColumn = None,
    json: JsonFlag = False,
) -> None:
    """Derive the exact expected gain from trade and the feedback of a distribution."""
    from algorithms.trade.regions import gft_table, post
    from instances.trade.distribution_file import read_distribution
    from verify.trade.commands import table_output
    from verify.trade.plots.table_latex import latex_table
    from verify.trade.plots.triangle import plot_table

    if latex and (json or at):
        raise InputError("--latex prints the whole table alone, so not with --json or --at")
    check_outputs(file, picture=plot)
    with options.showing_options():
        family = read_distribution(file, seller_column, buyer_column)
    if setting:
        family = _set(file, family, setting)
    if at:
        prices = number("--at", at[0]), number("--at", at[1])
        try:
            posted = post(family, *prices)
        except InputError as error:
            raise InputError(f"--at: {error}") from None
    if plot or not at:
        try:
            table = gft_table(family)
        except InputError as error:
            raise InputError(f"{file}: {error}") from None
    if plot:
        plot_table(table, plot)

    if at and json:
        print_json(table_output.posted_json(family, *prices, posted))
    elif at:
        table_output.show_posted(*prices, posted)
    elif json:
        print_json(table_output.table_json(table))
    elif latex:
        print(latex_table(table))
    else:
        table_output.show_table(table)


def _set(file: Path, family: "Family", settings: list[str]) -> "Family":
    name, equals, value = settings[0].partition("=")
    if not equals or len(settings) > 1:
        raise InputError("--set: expected one NAME=VALUE, such as eps=1/30")
    if name.strip() != family.parameter:
        has = f"its parameter is {family.parameter}" if family.parameter else "it has none"
        raise InputError(f"--set: {file} has no parameter {excerpt(name)}; {has}")
    try:
        return family.set(value)
    except InputError as error:
        raise InputError(f"--set {family.parameter}: {error}") from None
