"""The Coq module TradeCode: the Python functions that the paper's theorems are about."""

from typing import Any

from algorithms.trade.estimator import estimate_gft
from algorithms.trade.protocol import gft
from algorithms.trade.weights import grid_price, squared_rate, update_factor
from gamecert.coq.generate import coq_definition, coq_module
from instances.trade.nested import nested_step, repaired_step, walk


def definitions() -> str:
    learners = gft, estimate_gft, update_factor, squared_rate, grid_price
    adversary = repaired_step, nested_step, third_step
    return coq_module(*map(coq_definition, (*learners, *adversary)))


def third_step(low: Any, c: Any, d: Any, high: Any, first: Any, second: Any, third: Any) -> Any:
    """Where Theorem 1's adversary is after three turns."""
    return [*walk((low, c, d, high), (first, second, third))][-1]
