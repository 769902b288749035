"""What `learn` prints, for people and for programs."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from algorithms.market.names import buyer_names, order_name, seller_names
from algorithms.market.online import Learning
from algorithms.market.summary import Summary
from gamecert.cli.common import console
from gamecert.core.replicates import Estimate
from gamecert.report.wording import counted, number_text

MAX_ROWS = 30
"""The most buyers in the printed table."""


def as_json(summary: Summary) -> dict[str, Any]:
    """The answer as JSON. The first learner's figures also stand at the top level."""
    learners = [_learner_json(result) for result in summary.results]
    return {
        **{key: value for key, value in learners[0].items() if key != "curve"},
        "rounds": summary.results[0].times[-1],
        "runs": len(summary.results[0].runs),
        "lambda": summary.lipschitz,
        "phases": [phase._asdict() for phase in summary.phases],
        "buyers": list(buyer_names(summary.market)),
        "dominant_orders": summary.dominant,
        "equilibrium_regret": summary.equilibrium_regret,
        "closeness": summary.closeness(),
        "broken_assumptions": [vars(violation) for violation in summary.violations],
        "learners": learners,
    }


def _learner_json(result: Learning) -> dict[str, Any]:
    effective, welfare = result.effective_regret, result.welfare_regret
    several = len(result.runs) > 1
    return {
        "learner": result.learner,
        "effective_regret": [buyer.mean for buyer in effective],
        "effective_regret_intervals": [buyer[1:] for buyer in effective] if several else None,
        "welfare_regret": welfare.mean,
        "welfare_regret_interval": welfare[1:] if several else None,
        "active_orders": result.active_orders,
        "curve": {
            "rounds": result.times,
            "effective_regret": [point.mean for point in result.effective_curve],
            "welfare_regret": [point.mean for point in result.welfare_curve],
        },
    }


def show(summary: Summary) -> None:
    """Print the answer as a few lines and a table."""
    from rich.box import SIMPLE_HEAD
    from rich.table import Column, Table

    means, results, phases = summary.means, summary.results, summary.phases
    alpha = _is("α", phases[-1].alpha)
    if summary.schedule:
        alpha = f"α by Corollary 1, ending at {float(phases[-1].alpha):.3f}"
    length = counted(results[0].times[-1], "round") + f" in {len(phases)} phases" * (
        len(phases) > 1
    )
    print(
        f"{counted(means.buyers, 'buyer')}, {counted(means.sellers, 'seller')}, {length}, {alpha}"
    )
    runs = len(results[0].runs)
    print(
        f"Means of {runs:,} runs, with 95% confidence intervals"
        if runs > 1
        else "One run; --runs gives confidence intervals"
    )

    figures = (Column(result.learner, justify="right", overflow="fold") for result in results)
    names = (Column(header, overflow="fold") for header in ("Regret", "Dominant order"))
    table = Table(*names, *figures, box=SIMPLE_HEAD, pad_edge=False)
    effective = zip(*(result.effective_regret for result in results), strict=True)
    rows = zip(buyer_names(summary.market), summary.dominant, effective, strict=True)
    for name, order, regrets in list(rows)[:MAX_ROWS]:
        table.add_row(f"effective, {name}", _order(summary, order), *map(_figure, regrets))
    if means.buyers > MAX_ROWS:
        table.add_row(f"{means.buyers - MAX_ROWS:,} more in --json")
    table.add_row("welfare", "", *(_figure(result.welfare_regret) for result in results))
    console().print(table)

    known = float(summary.equilibrium_regret)
    print(f"Buyers who knew their means would have a welfare regret of {known:,.1f} at worst.")
    print(*_closeness_lines(summary), sep="\n")
    for violation in summary.violations:
        print(f"The paper's bounds assume that {violation.assumption}, but {violation.place}.")


def _closeness_lines(summary: Summary) -> Iterator[str]:
    verdict, slope = summary.closeness(), summary.lipschitz
    if verdict["holds"]:
        yield f"The closeness assumption holds at {_is('λ', slope)}."
        return
    bad = verdict["violation"]
    low, high = (
        slope * (bad["distance"] - Fraction(1, summary.means.sellers)),
        slope * bad["distance"],
    )
    yield f"The closeness assumption fails at {_is('λ', slope)}, so Theorem 3 does not apply."
    yield (
        f"  For {buyer_names(summary.market)[bad['buyer']]} at {_is('α', bad['alpha'])}, "
        f"{_order(summary, bad['order'])} loses {number_text(bad['gap'])} against "
        f"{_order(summary, bad['dominant'])}, outside [{number_text(low)}, {number_text(high)}]."
    )
    if verdict["lambda_range"] is not None:
        least, greatest = verdict["lambda_range"]
        ends = f"from {number_text(least)} " + (
            "up" if greatest is None else f"to {number_text(greatest)}"
        )
        yield f"  It holds for λ {ends}."


def _order(summary: Summary, order: int) -> str:
    if summary.market.seller_names or order == 0:
        return order_name(seller_names(summary.market), order)
    numbers = (str(seller + 1) for seller in range(summary.means.sellers) if order >> seller & 1)
    return f"{{{','.join(numbers)}}}"


def _is(name: str, value: Fraction) -> str:
    return f"{name} = {number_text(value)}".replace("= ≈", "≈ ")


def _figure(value: Estimate) -> str:
    form = ",.0f" if value.mean >= 1000 else ".1f"
    margin = "" if value.high is None else f" ± {value.high - value.mean:{form}}"
    return f"{value.mean:{form}}{margin}"
