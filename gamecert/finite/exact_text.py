"""Writing an answer down for the kernel."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from gamecert.core.errors import LimitReached
from gamecert.finite.normal_form import NormalForm
from gamecert.finite.solution import Outcome, Solution
from gamecert.kernel.checkers.long_numbers import MAX_LONG_DIGITS
from gamecert.kernel.reading import MAX_DIGITS


def exact_text(value: Fraction | int, limit: int = MAX_DIGITS) -> str:
    """A number as certificates write it. One that the kernel would not read is a limit reached."""
    top, bottom = value.as_integer_ratio()
    if top.bit_length() + bottom.bit_length() > 3.32 * (limit - 4):
        raise LimitReached(f"an exact answer would pass the limit of {limit:,} digits")
    if top.bit_length() + bottom.bit_length() < 1000:
        return str(top) if bottom == 1 else f"{top}/{bottom}"
    # Decimal writes past Python's limit of 4,300 digits.
    return f"{Decimal(top)}" if bottom == 1 else f"{Decimal(top)}/{Decimal(bottom)}"


def long_text(value: Fraction | int) -> str:
    """The same, for the checkers that read the long solutions of linear systems."""
    return exact_text(value, MAX_LONG_DIGITS)


def game_statement(game: NormalForm) -> dict[str, Any]:
    if game.denominator == 1 and getattr(game.table, "typecode", None) == "q":
        texts = {entry: str(entry) for entry in set(game.table)}
    else:
        texts = {entry: long_text(game.exact(entry)) for entry in set(game.table)}
    payoffs = [list(map(texts.__getitem__, game.entries(player))) for player in game.players]
    return {"shape": list(game.shape), "payoffs": payoffs}


def outcome_json(outcome: Outcome) -> dict[str, Any]:
    return {"profile": list(outcome.profile), "welfare": exact_text(outcome.welfare)}


def wrae_json(solution: Solution) -> dict[str, str] | None:
    if solution.best_wrae is None or solution.worst_wrae is None:
        return None
    return {"best": exact_text(solution.best_wrae), "worst": exact_text(solution.worst_wrae)}


def replayed(statement: dict[str, Any], proof: Any, version: int = 1) -> dict[str, Any]:
    """The certificate, once the kernel has accepted it."""
    from gamecert.kernel.certificate import check

    certificate = {"format": version, "statement": statement, "proof": proof}
    check(certificate)
    return certificate
