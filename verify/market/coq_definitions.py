"""The Coq module MarketCode: the formulas and tables that the theorems are stated about."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from algorithms.market import confidence, model, schedule
from gamecert.coq.generate import coq_definition, coq_module
from instances.market.independent import theorem1_menu, theorem2_menu
from instances.market.symmetric import theorem7_roles, theorem8_role


def definitions() -> str:
    formulas: tuple[Callable[..., Any], ...] = (
        model.transfer, model.net_utility, model.effective_utility, confidence.squared_radius,
        confidence.zooming_index, confidence.covers, confidence.is_close,
        confidence.scheduled_alpha, schedule.corollary_rates,
    )  # fmt: skip
    tables: dict[str, Callable[..., Any]] = {
        "theorem1": lambda buyers, epsilon: theorem1_menu(buyers, epsilon),
        "theorem2": theorem2_menu,
        "theorem7_first": lambda buyers, epsilon: theorem7_roles(buyers, epsilon)[0],
        "theorem7_other": lambda buyers, epsilon: theorem7_roles(buyers, epsilon)[1],
        "theorem8": theorem8_role,
    }
    return coq_module(
        *map(coq_definition, formulas),
        *(
            coq_definition(function, f"{label}_{part}", attrgetter(part))
            for label, function in tables.items()
            for part in ("gains", "losses")
        ),
    )
