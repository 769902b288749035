"""Bounds such as `i < n`, which all the statements of a claim assume of its integer variables."""

from collections.abc import Iterable, Sequence

from gamecert.follow.binding import atoms, total
from gamecert.follow.expression import Name, constant
from gamecert.kernel.syntax import Expr


def assume(integers: Sequence[Name], hypotheses: Iterable[list[Expr]]) -> list[Expr]:
    """Tell the variables their bounds, and return the hypotheses that say so."""
    first, *others = hypotheses
    assumed, ends = [], set[str]()  # A variable in an upper bound gets none, so there is no cycle.
    for formula in first:
        if formula[0] not in ("<", "<=") or not all(formula in other for other in others):
            continue
        relation, small, large = formula
        terms = [*atoms(small), *atoms(large)]
        if not all(w.denominator == 1 and (x == "1" or x in integers) for x, w in terms):
            continue
        above = [x for x, _ in atoms(large) if x != "1"]
        if constant(small) is not None and type(large) is Name:
            low = total(small, "1" if relation == "<" else "0")
            large.low = max(low, large.low or low, key=int)
        elif type(small) is Name and small not in (*ends, *above) and small.high is None:
            if any(x.high is not None for x in above):
                continue
            small.high = total(large, "0" if relation == "<" else "1")
            ends.update(above)
        else:
            continue
        assumed.append(formula)
    return assumed
