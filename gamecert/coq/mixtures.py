"""Exports Nash equilibria, values and iterated dominance, in the words of Mixtures.v."""

from collections.abc import Iterable
from typing import Any

from gamecert.coq.answers import bracketed, naturals, rationals, require_small
from gamecert.coq.encoding import numeral
from gamecert.coq.part import BY_COMPUTING, NotExported, Part, require_at_most
from gamecert.kernel.checkers.long_numbers import long_rational, whole

MAX_STRATEGIES = 128
MAX_LISTED = 100


def export_value(statement: Any, proof: Any) -> list[Part]:
    rows, columns = statement["game"]["shape"]
    answer = f"{_tables(statement['equilibrium'])}\n{rationals(statement['value'])}"
    proposition = f"has_value {rows:d} {columns:d}\n{_payoffs(statement['game'])}\n{answer}"
    return [_part(proposition, "value_sound", "Equilibria")]


def export_nash(statement: Any, proof: Any) -> list[Part]:
    """Coq has no interval Newton test, on which the rest of such a certificate rests."""
    listed = statement["equilibria"]
    require_at_most(len(listed), MAX_LISTED, "equilibria")
    exact = [x for x in listed if all(isinstance(p, str) for mixture in x for p in mixture)]
    if not exact:
        raise NotExported("no equilibrium is listed exactly, and Coq does not check an enclosure")
    beyond = {
        "that each enclosure holds an equilibrium": len(exact) < len(listed),
        "that there is no other equilibrium": statement["complete"],
        "that there are infinitely many equilibria": statement["continuum"],
    }
    game = statement["game"]
    proposition = f"are_equilibria {naturals(game['shape'])}\n{_payoffs(game)}\n"
    part = _part(proposition + bracketed(map(_tables, exact)), "equilibria_sound", "Equilibria")
    return [part._replace(omitted=tuple(words for words, claimed in beyond.items() if claimed))]


def export_dominance(statement: Any, proof: Any) -> list[Part]:
    game, surviving = statement["game"], statement["surviving"]
    payoffs = _payoffs(game)
    removed = bracketed(
        f"({step['player']:d}%nat, {step['strategy']:d}%nat, {_row(step['by'])}%Q)"
        for step in statement["removed"]
    )
    proposition = (
        f"iterated_removal {naturals(game['shape'])}\n{payoffs}\n"
        f"{removed}\n{bracketed(map(naturals, surviving))}"
    )
    beliefs = []
    for count, own, its in zip(game["shape"], surviving, proof["beliefs"], strict=True):
        by_strategy = dict(zip(own, map(_belief, its), strict=False))
        beliefs.append(bracketed(by_strategy.get(a, "[]") for a in range(count)))
    hints = f"Definition beliefs : list (list (list (profile * Q))) := {bracketed(beliefs)}.\n"
    return [_part(proposition, "(removal_sound _ _ beliefs)", "Dominance", hints)]


def _belief(belief: Any) -> str:
    weights, _ = whole(map(long_rational, belief["weights"]))
    pairs = zip(belief["profiles"], weights, strict=True)
    return bracketed(f"({naturals(s)}, ({numeral(weight)}#1)%Q)" for s, weight in pairs)


def _part(proposition: str, lemma: str, checker: str, hints: str = "") -> Part:
    return Part(proposition, hints, f"apply {lemma}. {BY_COMPUTING}", "Mixtures", checker)


def _payoffs(game: Any) -> str:
    require_small(game["shape"])
    require_at_most(sum(game["shape"]), MAX_STRATEGIES, "strategies of all players together")
    return _tables(game["payoffs"])


def _tables(rows: Iterable[Iterable[str]]) -> str:
    return f"{bracketed(map(_row, rows))}%Q"


def _row(texts: Iterable[str]) -> str:
    """Over one denominator, since Coq reduces a long fraction slowly."""
    tops, bottom = whole(map(long_rational, texts))
    return bracketed(f"{numeral(top)}#{numeral(bottom)}" for top in tops)
