"""The derivative of a term, and the conditions under which it is one.

A subterm without the variable is a constant, whatever it contains. The variable itself may stand
only under arithmetic, sqrt, ln, exp and pow, so no substitution can be captured.
"""

from gamecert.kernel.reading import Rejected, rational
from gamecert.kernel.syntax import Expr
from gamecert.kernel.work import spend


class Function:
    """A term that `Language` has accepted, as a function of one variable."""

    def __init__(self, name: str, term: Expr) -> None:
        self._name, self.term = name, term
        self._continuous: list[Expr] = []
        self._differentiable: list[Expr] = []
        self.derivative: Expr = _paid(self._derive(term) or "0")
        # Where the first holds on an interval the function is continuous on it. Where both do,
        # `derivative` is its derivative.
        self.continuous: Expr = _paid(("and", *self._continuous))
        self.differentiable: Expr = _paid(("and", *self._differentiable))

    def at(self, point: Expr) -> Expr:
        def substituted(expr: Expr) -> Expr:
            if isinstance(expr, str):
                return point if expr == self._name else expr
            return (expr[0], *map(substituted, expr[1:]))

        return _paid(substituted(self.term))

    def _derive(self, expr: Expr) -> Expr | None:
        """None if the variable does not occur."""
        if isinstance(expr, str):
            return "1" if expr == self._name else None
        operator, *operands = expr
        slopes = [self._derive(operand) for operand in operands]
        if not any(slopes):
            return None
        da, db = slopes[0] or "0", slopes[-1] or "0"
        match expr:
            case ("+" | "-", *_):
                return (operator, *(slope or "0" for slope in slopes))
            case ("*", *_):
                spend(len(operands) * sum(map(bool, slopes)))
                varying = ((k, slope) for k, slope in enumerate(slopes) if slope)
                return ("+", *(("*", *operands[:k], d, *operands[k + 1 :]) for k, d in varying))
            case ("/", a, b) if slopes[1]:
                self._continuous.append(("not", ("=", b, "0")))
                return ("-", ("/", da, b), ("/", ("/", ("*", a, db), b), b))
            case ("/", _, b):
                return ("/", da, b)
            case ("^", a, n):
                return ("*", n, ("^", a, str(max(rational(n) - 1, 0))), da)
            case ("exp", _):
                return ("*", expr, da)
            case ("ln", a):
                self._continuous.append(("<", "0", a))
                return ("/", da, a)
            case ("sqrt", a):
                self._continuous.append(("<=", "0", a))
                self._differentiable.append(("<", "0", a))
                return ("*", "1/2", ("/", da, expr))
            case ("pow", a, b):
                self._continuous.append(("or", ("<", "0", a), ("<", "0", b)))
                self._differentiable.append(("<", "0", a))
                return ("*", expr, ("+", ("*", db, ("ln", a)), ("/", ("*", b, da), a)))
        raise Rejected(f"there is no derivative of {operator:.20} in {self._name:.40}")


def _paid(expr: Expr) -> Expr:
    """Subterms are shared here but read one by one, so the work is that of the whole tree."""
    pending = [expr]
    while pending:
        spend(1)
        if not isinstance(node := pending.pop(), str):
            pending += node[1:]
    return expr
