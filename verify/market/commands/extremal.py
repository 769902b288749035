"""`extremal`: the most that an equilibrium can lose in any market of a shape."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from gamecert.cli.common import JsonFlag, number, print_json
from gamecert.cli.outputs import check_market_name, check_outputs, write_certificate
from gamecert.cli.searching import Timeout, long_numbers, watching
from gamecert.report.wording import counted, number_text


class Kind(StrEnum):
    INDEPENDENT = "independent"
    SYMMETRIC = "symmetric"
    JOINT = "joint"


class End(StrEnum):
    BEST = "best"
    WORST = "worst"


def command(
    externality: Annotated[Kind, Option(case_sensitive=False, help="The kind of losses.")],
    buyers: Annotated[int, Option(min=1, help="The number of buyers.")],
    sellers: Annotated[int, Option(min=1, help="The number of sellers.")],
    wrae: Annotated[End, Option(case_sensitive=False, help="Which equilibrium's loss to bound.")],
    alpha: Annotated[str, Option(help="The transaction cost's share, from 0 to 1.")] = "0",
    epsilon: Annotated[
        str, Option(help="How near the market comes to a supremum that is not attained.")
    ] = "1/1000",
    out: Annotated[Path | None, Option(help="Write that market, as .toml or .json.")] = None,
    certificate: Annotated[
        Path | None, Option(help="Write the proof, which `check` replays.")
    ] = None,
    timeout: Timeout = None,
    json: JsonFlag = False,
) -> None:
    """Find the supremum of WRaE over all markets of a shape, and a market that nears it."""
    from instances.market.file import write_market
    from verify.market.extremal.supremum import extremal

    check_outputs(None, out, certificate)
    check_market_name(out)
    share, margin = number("--alpha", alpha), number("--epsilon", epsilon)
    with long_numbers():
        with watching("Searching", timeout) as watch:
            found = extremal(
                externality.value, buyers, sellers, share, wrae.value, margin, watch=watch
            )
        supremum, reached = number_text(found.supremum), number_text(found.market_wrae)
        heading = [
            f"Supremum of the {wrae} WRaE: {supremum}, "
            + ("attained" if found.attained else "approached but never attained"),
            f"over all {externality} markets of {counted(buyers, 'buyer')} and "
            f"{counted(sellers, 'seller')} at α = {number_text(share)} with a pure equilibrium",
        ]
        if out:
            write_market(found.market, out, "\n".join([*heading, f"This market has {reached}."]))
        if certificate:
            write_certificate(found.certificate, certificate)
        if json:
            answer = found.certificate["statement"] | {"market_wrae": found.market_wrae}
            print_json({key: value for key, value in answer.items() if key != "kind"})
            return
    print(*heading, "", sep="\n")
    print("The kernel checked the upper bound, and the markets that show it is the least.")
    place = f"The market in {out} has" if out else "--out FILE writes a market with"
    print(f"{place} {wrae} WRaE {reached}.")
    if certificate:
        print(f"The certificate is in {certificate}")
