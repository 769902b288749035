"""The Coq module TradeCode: the Python functions that the paper's theorems are about."""

from collections.abc import Callable
from typing import Any

from algorithms.trade.estimator import estimate_gft, probe_prices
from algorithms.trade.protocol import gft, one_bit, social_welfare, two_bits
from algorithms.trade.weights import grid_price, squared_rate, update_factor
from gamecert.coq.export import definition
from gamecert.coq.generate import coq_definition, coq_module, coq_term
from gamecert.coq.statement import text
from gamecert.follow.functions import real, run
from gamecert.follow.term import formula_expr
from instances.trade import hidden_block, lopsided, mixture, nested, shift
from instances.trade.eight_point import eight_point


def definitions() -> str:
    functions: list[Callable[..., Any]] = [
        *(gft, social_welfare, probe_prices, estimate_gft, update_factor, squared_rate, grid_price),
        *(nested.repaired_step, nested.nested_step, nested.single_copy, nested.single_delta),
        *(nested.left_copy, nested.right_copy, nested.choose_copy, nested.twin_delta),
        *(lopsided.lopsided_copy, lopsided.right_chance, shift.shift_value, shift.unshift_price),
        *(hidden_block.printed_pair, hidden_block.repaired_pair, hidden_block.repaired_widths),
        *(hidden_block.block_count, mixture.repaired_epsilon, mixture.scenario),
    ]
    return coq_module(
        "From Gamecert Require Import Chance.\n",
        *map(coq_definition, functions),
        *_feedback(),
        _atoms(),
    )


def _feedback() -> list[str]:
    round_ = [*map(real, "pqsb")]

    def bit(value: Any) -> str:
        return f"holds ({text(formula_expr(value))})"

    pair = ", ".join(map(bit, run(two_bits, *round_)))
    return [
        definition("two_bits (p q s b : R)", f"({pair})", "bool * bool"),
        definition("one_bit (p q s b : R)", bit(run(one_bit, *round_)), "bool"),
    ]


def _atoms() -> str:
    atoms = (f"({', '.join(map(coq_term, atom))})" for atom in run(eight_point, real("eps")))
    return definition("eight_point (eps : R)", f"[{'; '.join(atoms)}]", "list (R * R * R)")
