"""The Coq modules MarketCode and MarketAgreement, which tie the theorems to the Python code."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

from algorithms.market import model
from gamecert.coq.generate import coq_definition, coq_module, coq_term
from gamecert.coq.statement import text
from gamecert.follow.functions import real
from gamecert.follow.runner import run
from gamecert.follow.term import formula_expr
from instances.market.independent import theorem2_menu

_BUYERS, _ORDERS = 3, 2


def definitions() -> str:
    return coq_module(
        *map(coq_definition, (model.transfer, model.net_utility, model.effective_utility)),
        coq_definition(theorem2_menu, "theorem2_gains", lambda menu: menu.gains),
        coq_definition(theorem2_menu, "theorem2_losses", lambda menu: menu.losses),
    )


def market_agreement() -> str:
    """A module that proves the library's market equal to the code's, at every profile of a size."""
    return (
        "(** Generated: the sums over buyers in Market.v are those of the Python code. *)\n\n"
        "From Gamecert Require Import Market Agreement.\n\n"
        + "\n".join(_agreement(joint) for joint in (True, False))
    )


def _agreement(joint: bool) -> str:
    buyers, orders, meanings = range(_BUYERS), range(_ORDERS), {}

    def entry(function: str, *indices: int) -> Any:
        variable = "_".join(map(str, (function, *indices)))
        meanings[variable] = " ".join([function, *(f"{index}%nat" for index in indices)])
        return real(variable)

    def table(i: int, j: int) -> model.Joint | model.Independent:
        if joint:
            return model.Joint([[entry("e", i, j, a, b) for b in orders] for a in orders])
        return model.Independent([entry("e", i, j, a) for a in orders])

    gains = [[entry("g", i, a) for a in orders] for i in buyers]
    losses = {pair: table(*pair) for pair in permutations(buyers, 2)}
    market = model.Market(gains, losses, real("share"))
    label = "joint_market" if joint else "independent_market"
    loss = "e" if joint else "(fun i j a _ => e i j a)"
    return (
        f"Section {label}.\nVariables (share : R) (g : nat -> nat -> R)"
        f" (e : {'nat -> ' * (3 + joint)}R).\n"
        + "".join(f"Local Notation {v} := ({meaning}).\n" for v, meaning in meanings.items())
        + f"Definition {label} := Build_market {_BUYERS} {_ORDERS} share g {loss}.\n"
        + "".join(
            f"Goal {equation}.\nProof. agree. Qed.\n"
            for profile in product(orders, repeat=_BUYERS)
            for equation in _equations(market, label, profile)
        )
        + f"End {label}.\n"
    )


def _equations(market: model.Market, label: str, profile: model.Profile) -> Iterator[str]:
    at = f"[{'; '.join(map(str, profile))}]%nat"
    for buyer, function in product(market.buyers, (model.utility, model.transaction_cost)):
        value = run(function, market, buyer, profile)
        yield f"{function.__name__} {label} {buyer} {at} = {coq_term(value)}"
    yield f"welfare {label} {at} = {coq_term(run(model.welfare, market, profile))}"
    stable = formula_expr(run(model.is_equilibrium, market, profile))
    yield f"equilibrium {label} {at} <-> ({text(stable)})"
