"""`minimax`: the exact minimax α-regret of bilateral trade on a finite support."""

from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from algorithms.trade.protocol import Feedback
from gamecert.cli.common import JsonFlag, number, print_json
from gamecert.cli.outputs import check_outputs, write_certificate
from gamecert.cli.searching import Timeout, watching
from gamecert.core.errors import LimitReached
from gamecert.report.wording import counted, more_lines, number_text, table_lines
from verify.trade.commands import options

if TYPE_CHECKING:
    from algorithms.trade.minimax.regret import Minimax

_SEQUENCES_SHOWN = 8


def command(
    file: Annotated[
        Path, typer.Argument(help="CSV with the columns seller and buyer: the adversary's choices.")
    ],
    rounds: Annotated[int, Option(min=1, help="The horizon T.")],
    feedback: Annotated[Feedback, Option(help="What the learner sees.")] = Feedback.FULL,
    prices: Annotated[int, Option(min=1, max=2, help="How many prices the learner posts.")] = 1,
    factor: Annotated[str, Option(help="The α of α-regret.")] = "2",
    value_range: options.Range = None,
    seller_column: options.SellerColumn = None,
    buyer_column: options.BuyerColumn = None,
    side_column: options.SideColumn = None,
    value_column: options.ValueColumn = None,
    round_column: options.RoundColumn = None,
    certificate: Annotated[
        Path | None, Option(help="Write both strategies as a proof, which `check` replays.")
    ] = None,
    timeout: Timeout = None,
    json: JsonFlag = False,
) -> None:
    """Find the least α-regret that a learner can guarantee on a few valuations, exactly."""
    from algorithms.trade.minimax.regret import minimax_regret
    from instances.trade.valuations_file import read_valuations

    check_outputs(file, certificate)
    alpha = number("--factor", factor)
    columns = seller_column, buyer_column, side_column, value_column, round_column
    with watching("Solving", timeout) as watch, options.showing_options():
        rows = read_valuations(file, options.range_ends(value_range), *columns)
        try:
            found = minimax_regret(rows, rounds, feedback, prices, alpha, watch=watch)
        except LimitReached as error:
            raise LimitReached(f"{file}: {error}") from None
    if certificate:
        write_certificate(found.certificate, certificate)
    if json:
        answer = found.certificate["statement"] | found.certificate["proof"]
        print_json({key: value for key, value in answer.items() if key != "kind"})
    else:
        written = [f"The certificate is in {certificate}"] if certificate else []
        print("\n".join(_lines(found) + written))


def _lines(found: "Minimax") -> list[str]:
    setting, exact = found.setting, found.certificate["statement"]["value"]
    names = [chr(ord("A") + k) for k in range(len(setting.support))]
    value = number_text(found.value) if len(exact) > 60 else exact
    if len(exact) <= 60 and found.value.denominator > 1:
        value += f" ≈ {float(found.value):.6g}"
    points = [[name, *map(number_text, p)] for name, p in zip(names, setting.support, strict=True)]
    opening = next(iter(found.learner.values()))
    posts = [[*map(number_text, (*pair[: setting.prices], p))] for pair, p in opening.items()]
    columns = ["price"] if setting.prices == 1 else ["to seller", "to buyer"]
    chances: list[tuple[tuple[int, ...], Fraction]]
    if found.by == "counts":
        heading, later = "The adversary draws its first point:", "Later draws and prices"
        chances = [((k,), p) for k, p in enumerate(next(iter(found.adversary.values()))) if p]
    else:
        heading, later = "The adversary draws a whole sequence:", "Later prices"
        chances = sorted(found.adversary.items(), key=lambda item: -item[1])
    draws = [[" ".join(names[k] for k in run), number_text(p)] for run, p in chances]
    shown = draws if found.by == "counts" else draws[:_SEQUENCES_SHOWN]
    rest = f" {later} depend on the past (see --json)." if setting.rounds > 1 else ""
    return [
        f"Minimax {number_text(setting.factor)}-regret: {value}",
        f"{counted(setting.rounds, 'round')}, {setting.feedback} feedback, "
        f"{counted(setting.prices, 'price')}, {counted(len(names), 'point')}",
        *table_lines([["point", "seller", "buyer"], *points]),
        "",
        "The learner opens with:",
        *table_lines([[*columns, "chance"], *posts]),
        "",
        heading,
        *table_lines([["points", "chance"], *shown]),
        *more_lines(len(draws) - len(shown)),
        "",
        f"The kernel checked both strategies.{rest}",
    ]
