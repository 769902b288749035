"""Exports the pure equilibria, optimum and WRaE of a small market or game, in the words of
Answers.v. Coq visits every profile, so the certificate's proof is not needed."""

from collections.abc import Iterable
from fractions import Fraction
from math import prod
from typing import Any

from gamecert.coq.encoding import numeral
from gamecert.coq.part import BY_COMPUTING, NotExported, Part, require_at_most
from gamecert.kernel.checkers.long_numbers import long_rational

MAX_PROFILES = 4096
MAX_PLAYERS = 12


def export_market(statement: Any, proof: Any) -> list[Part]:
    market = statement["market"]
    tabled = f"tabled {rationals(market['alpha'])}\n{_tables(market)}"
    proposition = f"solves_market ({tabled})\n{_market_answer(statement)}"
    return [_part(proposition, "market_sound", "Market")]


def export_sweep(statement: Any, proof: Any) -> list[Part]:
    """In the words of Pieces.v, where a piece starts at the cut that ends the last one."""
    tables, pieces, reached = _tables(statement["market"]), [], _cut("0", above=False)
    for piece in statement["pieces"]:
        if _cut(piece["from"], above=not piece["closed"][0]) != reached:
            raise NotExported("the pieces do not follow on")
        reached = _cut(piece["to"], above=piece["closed"][1])
        pieces.append(f"\n({reached}, {_market_answer(piece | {'optimum': statement['optimum']})})")
    return [_part(f"sweeps {tables}\n{bracketed(pieces)}", "sweep_sound", "Market")]


def _cut(number: str, *, above: bool) -> str:
    return f"{'Above' if above else 'Below'} {rationals(number)}"


def _tables(market: Any) -> str:
    buyers, orders = len(market["gains"]), len(market["gains"][0])
    require_small([orders] * buyers)
    losses: list[list[Any]] = [[[] for _ in range(buyers)] for _ in range(buyers)]
    for entry in market["externality"]:
        table = entry["joint"] if "joint" in entry else [[loss] * orders for loss in entry["loss"]]
        losses[entry["from"]][entry["to"]] = table
    return f"{rationals(market['gains'])}\n{rationals(losses)}"


def _market_answer(answer: Any) -> str:
    count, bottom = long_rational(answer["equilibrium_count"]).as_integer_ratio()
    if bottom != 1:
        raise NotExported("the count of equilibria is not whole")
    return _answer(count, answer["pure_equilibria"], answer)


def export_pure(statement: Any, proof: Any) -> list[Part]:
    shape, payoffs = statement["game"]["shape"], statement["game"]["payoffs"]
    require_small(shape)
    total = {"utilitarian": "sum", "egalitarian": "least"}[statement["objective"]]
    answer = _answer(statement["count"], statement["equilibria"], statement)
    proposition = f"solves_game {total} {naturals(shape)}\n{rationals(payoffs)}\n{answer}"
    return [_part(proposition, f"{total}_sound")]


def require_small(shape: list[int]) -> None:
    require_at_most(len(shape), MAX_PLAYERS, "players")
    require_at_most(prod(shape), MAX_PROFILES, "profiles")


def _part(proposition: str, lemma: str, prefix: str = "") -> Part:
    script = f"apply {lemma}. {BY_COMPUTING}"
    return Part(proposition, "", script, f"{prefix}Answers", f"{prefix}Enumeration")


def _answer(count: int, listed: list[Any], statement: Any) -> str:
    def outcome(entry: Any) -> str:
        return f"({naturals(entry['profile'])}, {rationals(entry['welfare'])})"

    wrae = statement["wrae"]
    ends = f"Some ({rationals(wrae['best'])}, {rationals(wrae['worst'])})" if wrae else "None"
    return (
        f"{{| count := {count:d};\nlisted := {bracketed(map(outcome, listed))};\n"
        f"optimum := {outcome(statement['optimum'])};\nwrae := {ends} |}}"
    )


def rationals(value: Any) -> str:
    """A certificate's number, or nested lists of them."""

    def bare(value: Any) -> str:
        if isinstance(value, list):
            return bracketed(map(bare, value))
        exact = value if isinstance(value, Fraction) else long_rational(value)
        top, bottom = exact.as_integer_ratio()
        return f"{numeral(top)}#{numeral(bottom)}"

    return f"({bare(value)})%Q"


def naturals(values: Iterable[int]) -> str:
    return bracketed(f"{value:d}" for value in values) + "%nat"


def bracketed(members: Iterable[str]) -> str:
    return f"[{'; '.join(members)}]"
