"""What some formulas mention: the material from which further facts are chosen."""

from gamecert.kernel.binders import FOLDS, QUANTIFIERS, substitute, whole
from gamecert.kernel.language import real_power
from gamecert.kernel.syntax import COMPARISONS, Expr
from gamecert.prover.algebra import symbols_of
from gamecert.prover.induction.formulas import subterms
from gamecert.prover.induction.normal import Normal, is_bound, is_closed
from gamecert.prover.problem import free_variables


class Survey:
    """Each collection is a dict, which keeps the order in which its members were met."""

    def __init__(self, normal: Normal) -> None:
        self._normal = normal
        self._seen: set[tuple[Expr, int]] = set()
        self.universal: dict[Expr, None] = {}  # quantified formulas that call for instances
        self.existential: dict[Expr, None] = {}  # and those that call for a witness
        self.comparisons: dict[Expr, None] = {}
        self.integers: dict[Expr, None] = {}  # terms of which it is said or asked that they are
        self.folds: dict[Expr, None] = {}  # as they are written
        self.symbols: dict[int, None] = {}  # also those that mention the index of a fold

    def closed(self, *kinds: str) -> list[int]:
        normal = self._normal
        return [s for s in self.symbols if normal.symbols[s].kind in kinds and normal.is_closed(s)]

    def add(self, expr: Expr, sign: int = 1) -> None:
        """The sign is 1 where a formula is asserted, -1 where it is denied, and 0 for both."""
        if isinstance(expr, str) or (expr, sign) in self._seen:
            return
        self._seen.add((expr, sign))
        operator, *operands = expr
        if operator in ("and", "or", "not"):
            for operand in operands:
                self.add(operand, -sign if operator == "not" else sign)
        elif operator in QUANTIFIERS:
            self._quantified(expr, sign)
        elif operator == "pow":
            self.add(real_power(*operands), 0)
        else:
            if operator not in COMPARISONS:
                self._term(expr)
            elif is_closed(expr):
                if expr == whole(expr[2]):
                    self.integers[expr[2]] = None
                else:
                    self.comparisons[expr] = None
            for operand in operands[1:-1] if operator in FOLDS else operands:
                self.add(operand, 0)

    def _quantified(self, expr: Expr, sign: int) -> None:
        self._normal.literal(expr)
        if rewrite := self._normal.rewrites.get(expr):
            self.add(rewrite.result, sign)
        elif is_closed(expr):
            for inner in subterms(substitute(expr, {})):
                if inner[0] in FOLDS and not any(map(is_bound, free_variables(inner))):
                    self.add(substitute(inner, {}), 0)
            sign *= 1 if expr[0] in ("all", "forall") else -1
            if sign >= 0:
                self.universal[substitute(expr, {})] = None
            if sign <= 0:
                self.existential[substitute(expr, {})] = None

    def _term(self, expr: Expr) -> None:
        normal = self._normal
        if expr[0] in ("+", "-", "*", "^", "if"):
            return
        value = normal.value(("/", "1", expr[2]) if expr[0] == "/" else expr)
        if expr[0] in FOLDS and is_closed(expr) and value.value() is None:
            self.folds[expr] = None
        if rewrite := normal.rewrites.get(expr):
            self.add(rewrite.result, 0)
            return
        if expr[0] in FOLDS:
            self.add(normal.opened(expr)[1], 0)
        self.symbols |= dict.fromkeys(symbols_of([value]))
