"""Guesses what it says of each agent that no deviation is profitable."""

from collections.abc import Iterator, Sequence

from gamecert.kernel.binders import body_at, substitute
from gamecert.kernel.polynomial import ZERO, constant, total
from gamecert.kernel.syntax import Expr
from gamecert.prover.algebra import coefficients, symbols_of
from gamecert.prover.induction.formulas import conjuncts, pushed, subterms
from gamecert.prover.induction.normal import Normal, is_bound
from gamecert.prover.problem import free_variables

_AGENT, _DEVIATION = "_agent", "_deviation"


def by_agent(known: Sequence[Expr]) -> Iterator[Expr]:
    """What is said of each deviation for all agents, said of each agent for all deviations."""
    for formula in known:
        if formula[0] == "forall" and (inner := body_at(formula, _DEVIATION))[0] == "all":
            each = "forall", _DEVIATION, body_at(inner, _AGENT)
            if _DEVIATION not in free_variables(("+", *inner[2:4])):
                yield substitute(("all", _AGENT, *inner[2:4], each), {})


def first_order_conditions(normal: Normal, formula: Expr) -> Iterator[Expr]:
    """A polynomial gain from deviating is 0 at an agent's own action, and has no slope there."""
    for part in conjuncts(body_at(formula, _AGENT)) if formula[0] == "all" else ():
        if part[0] == "forall":
            for condition in _stationary(normal, body_at(part, _DEVIATION)):
                yield substitute(("all", _AGENT, *formula[2:4], condition), {})


def _stationary(normal: Normal, body: Expr) -> Iterator[Expr]:
    form = pushed(body)
    form = pushed(form[-1]) if form[0] == "or" and len(form) > 1 else form
    if form[0] != "<=":
        return
    loss, [deviation] = ("-", form[2], form[1]), symbols_of([normal.value(_DEVIATION)])
    parts = coefficients(normal.value(loss), deviation)
    for action in dict.fromkeys(e for e in subterms(loss) if e[0] == "apply"):
        names = free_variables(action)
        if _AGENT not in names or _DEVIATION in names or any(map(is_bound, names)):
            continue
        if normal.value(substitute(loss, {_DEVIATION: action})) == ZERO:
            at = normal.value(action)
            slope = total(constant(k) * c * at ** (k - 1) for k, c in enumerate(parts) if k)
            if slope != ZERO and _DEVIATION not in free_variables(normal.expr(slope)):
                yield "=", "0", normal.expr(slope)
