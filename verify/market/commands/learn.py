"""`learn`: buyers who do not know their gains play a market, round after round."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from gamecert.cli.common import JsonFlag, Seed, Workers, number, print_json, progress
from gamecert.cli.outputs import CurveCsv, CurvePlot, check_outputs
from gamecert.core.errors import InputError


class Kind(StrEnum):
    CONTESTED = "contested"
    ADDITIVE = "additive"


def command(
    file: Annotated[Path | None, typer.Argument(help="A market, in TOML or JSON.")] = None,
    learner: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="zooming (the default) or ucb. Give both to compare them."),
    ] = None,
    rounds: Annotated[int, Option(min=1, help="The horizon T.")] = 10_000,
    lipschitz: Annotated[
        str,
        Option(
            "--lambda", metavar="LAMBDA", help="The closeness parameter λ that zooming assumes."
        ),
    ] = "1",
    alpha: Annotated[
        str | None,
        Option(metavar="A", help="The transaction cost's α, in place of the market's own."),
    ] = None,
    doubling: Annotated[
        bool, Option("--doubling", help="Restart the learners on horizons 2, 4, 8, …")
    ] = False,
    schedule: Annotated[
        bool, Option("--schedule", help="Use doubling, and raise α as in Corollary 1.")
    ] = False,
    generate: Annotated[Kind | None, Option(help="Instead of a file, generate a market.")] = None,
    buyers: Annotated[int | None, Option(min=1, help="With --generate; 2 by default.")] = None,
    sellers: Annotated[int | None, Option(min=1, help="With --generate; 8 by default.")] = None,
    runs: Annotated[int, Option(min=1, help="Repetitions, for confidence intervals.")] = 1,
    seed: Seed = 0,
    workers: Workers = None,
    plot: CurvePlot = None,
    csv: CurveCsv = None,
    json: JsonFlag = False,
) -> None:
    """Measure the regret of buyers who learn a data market with zooming or UCB."""
    from algorithms.market.means import means_of
    from algorithms.market.online import check_learner, learn
    from algorithms.market.summary import Summary
    from instances.market.file import read_market
    from instances.market.generated import additive_market, contested_market
    from verify.market.commands.learn_output import as_json, show
    from verify.market.plots import learning_curves

    check_outputs(file, csv, picture=plot)
    learners = [check_learner(name) for name in dict.fromkeys(learner or ["zooming"])]
    slope = number("--lambda", lipschitz)
    share = None if alpha is None else number("--alpha", alpha)
    if (file is None) == (generate is None):
        raise InputError("give either a market file or --generate")
    if file is None:
        shape = (buyers or 2, sellers or 8, share or 0)
        market = (
            additive_market(*shape) if generate is Kind.ADDITIVE else contested_market(*shape, seed)
        )
    elif buyers or sellers:
        raise InputError("--buyers and --sellers go with --generate, not with a file")
    else:
        market = read_market(file)
    try:
        means = means_of(market)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None

    results = []
    for name in learners:
        with progress(name) as report:
            results.append(
                learn(
                    means,
                    rounds,
                    name,
                    lipschitz=slope,
                    alpha=share,
                    doubling=doubling,
                    schedule=schedule,
                    runs=runs,
                    seed=seed,
                    workers=workers,
                    progress=report,
                )
            )
    if csv:
        learning_curves.write_curves(results, csv)
    if plot:
        learning_curves.plot_regret(results, plot)
    summary = Summary(market, means, slope, schedule, results)
    if json:
        print_json(as_json(summary))
    else:
        show(summary)
