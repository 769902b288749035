"""Coq definitions that are made by following Python functions.

A paper's theorems are stated about these, so a fault in its Python code breaks their proofs.
"""

import inspect
from collections.abc import Callable
from typing import Any

from gamecert.coq.export import definition
from gamecert.coq.statement import name, text
from gamecert.follow.calls import Interpreter
from gamecert.follow.functions import real
from gamecert.follow.objects import coalesced
from gamecert.follow.runner import follow
from gamecert.follow.term import Formula, formula_expr, term_expr


def coq_module(*definitions: str) -> str:
    """The text of a module with these definitions."""
    header = "(** Generated from the Python functions of these names. *)\n\n"
    return "\n".join([header + "From Gamecert Require Import Games.\n", *definitions])


def coq_definition(
    function: Callable[..., Any], label: str = "", part: Callable[[Any], Any] = lambda whole: whole
) -> str:
    """A function of real numbers, or `part` of its value, under its own name or `label`."""
    parameters = list(inspect.signature(function).parameters)
    m, arguments = Interpreter(), list(map(real, parameters))
    # Coq's functions are total. This one agrees with Python's wherever that returns.
    value = part(coalesced(m, follow(m, lambda: m.call(function, *arguments)).value))
    head = f"{label or function.__name__} ({' '.join(map(name, parameters))} : R)"
    if isinstance(value, Formula):
        return definition(head, text(formula_expr(value)))
    if isinstance(value, list):
        rows = value and isinstance(value[0], list)
        return definition(head, coq_term(value), "list (list R)" if rows else "list R")
    if isinstance(value, tuple):
        return definition(
            head, f"({', '.join(map(coq_term, value))})", " * ".join("R" * len(value))
        )
    return definition(head, coq_term(value), "R")


def coq_term(value: Any) -> str:
    """A number, or a list of numbers or of lists."""
    if isinstance(value, list):
        return f"[{'; '.join(map(coq_term, value))}]"
    return text(term_expr(value))
