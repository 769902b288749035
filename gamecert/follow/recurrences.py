"""The state of a loop of symbolic length, after any number of turns.

A running sum, product or maximum gets its closed form. What is left is defined by recursion.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from gamecert.follow.binding import (
    at_most,
    both,
    choose,
    clamped,
    difference,
    less,
    substitute,
    total,
)
from gamecert.follow.expression import (
    Bound,
    FunctionName,
    Node,
    abbreviate,
    associate,
    free_in,
    is_total,
    node,
    same,
    subterms,
)
from gamecert.follow.refusal import Inexact
from gamecert.kernel.syntax import Expr

Solution: TypeAlias = Callable[..., Expr]
"""Given the index that the loop has come to, and a position if it is a list: the value."""


@dataclass(eq=False)
class Carried:
    """A number that one turn hands to the next, or else a list's member at any `position`."""

    name: Bound
    position: Bound | None = None
    initial: Expr = None
    step: Expr = None
    lengths: tuple[Expr, ...] = ()  # of a list: at the start, and after a turn

    @property
    def now(self) -> Expr:
        return self.name if self.position is None else node("apply", self.name, self.position)

    def at(self, expr: Expr, position: tuple[Expr, ...]) -> Expr:
        return expr if self.position is None else substitute(expr, {self.position: position[0]})


class Recurrences:
    def __init__(self, index: Bound, carried: list[Carried], known: dict[Any, Any]) -> None:
        """`known` has the recursions so far: two calls of one loop must give one function."""
        self._index, self._low = index, index.low
        self._solutions: dict[Bound, Solution] = {}
        self.folds: list[tuple[Expr, Expr]] = []  # each over the whole range, with its body
        pending = list(carried)
        while solvable := next(filter(None, (self._closed(one, pending) for one in pending)), None):
            self._solutions[solvable[0].name] = solvable[1]
            pending.remove(solvable[0])
        self.recursive = pending
        if pending:
            self._recur(pending, known)

    def at(self, expr: Expr, index: Expr) -> Expr:
        """An expression in the state, when the loop has come to this index."""
        values: dict[Bound, Any] = {self._index: index}
        for name in free_in(expr).intersection(self._solutions):
            solution = self._solutions[name]
            values[name] = (
                (lambda j, f=solution: f(index, j)) if name.takes_index else solution(index)
            )
        return substitute(expr, values)

    def _fold(self, operator: str, body: Expr, low: Expr, high: Expr) -> Expr:
        own = Bound(low, high)
        fold = node(operator, own, low, high, self.at(body, own))
        if high is self._index.high:
            self.folds.append((fold, body))
        return fold

    def _closed(self, one: Carried, pending: list[Carried]) -> tuple[Carried, Solution] | None:
        unsolved, low, now = {other.name for other in pending}, self._low, one.now

        def is_ready(expr: Expr | None) -> bool:
            return expr is not None and free_in(expr).isdisjoint(unsolved)

        def accumulated(operator: str, change: Expr) -> Solution:
            def solution(index: Expr, *j: Expr) -> Expr:
                start, term = one.at(one.initial, j), one.at(change, j)
                steady = free_in(term).isdisjoint([self._index, *self._solutions])
                if operator == "+" and steady and is_total(term):
                    turns = clamped(difference(index, low))
                    whole = term.isdigit() if isinstance(term, str) else False
                    rise = associate("*", [term, turns])
                    return total(start, rise) if whole else associate("+", [start, rise])
                fold = self._fold("sum" if operator == "+" else "product", term, low, index)
                return associate(operator, [start, fold])

            return solution

        def last(index: Expr, *j: Expr) -> Expr:
            value = self.at(one.at(one.step, j), difference(index, "1"))
            return choose(less(low, index), value, one.at(one.initial, j))

        for operator in "+*":
            if is_ready(change := _change(one.step, now, operator)):
                return one, accumulated(operator, change)
        if is_ready(one.step):
            return one, last
        match one.step:
            case ("if", ("<" | "<=", a, b), new, old) if same(old, now) and is_ready(new):
                for operator, sides in (("max", (now, new)), ("min", (new, now))):
                    if one.position is None and all(map(same, (a, b), sides)):
                        return one, self._extreme(operator, one.initial, new)
            case ("if", ("=", j, k), new, old) if j is one.position and k is self._index:
                # Each turn replaces its own member, and reads no other.
                alone = {one.name: lambda i: one.at(one.initial, (i,)) if i is k else one.name}
                if same(old, now) and is_ready(member := substitute(new, alone)):
                    return one, lambda index, i: choose(
                        both(at_most(low, i), less(i, index)),
                        self.at(member, i),
                        one.at(one.initial, (i,)),
                    )
        return None

    def _extreme(self, operator: str, initial: Expr, term: Expr) -> Solution:
        low, before = self._low, difference(self._low, "1")
        plain = free_in(term).isdisjoint(self._solutions)
        peeled = plain and _form(substitute(term, {self._index: before})) == _form(initial)

        def solution(index: Expr) -> Expr:
            if peeled and self._index.after_first:
                return self._fold(operator, term, before, index)
            best = self._fold(operator, term, low, index)
            beats = node("<", initial, best) if operator == "max" else node("<", best, initial)
            return choose(both(less(low, index), beats), best, initial)

        return solution

    def _recur(self, group: list[Carried], known: dict[Any, Any]) -> None:
        names, counter = {one.name for one in group}, Bound("0")
        steps = [self.at(one.step, total(self._low, counter)) for one in group]
        own = {*names, counter, *(one.position for one in group)}
        everything = [*steps, *(one.initial for one in group)]
        outer = [name for name in _bound_names(everything) if name not in own]
        if any(name.takes_index for name in outer):
            raise Inexact("this inner loop and the outer loop's list depend on each other")
        made = [FunctionName(f"_r{len(known) + k + 1}") for k in range(len(group))]

        def applied(functions: list[FunctionName], k: int, turns: Expr, *j: Expr) -> Expr:
            return node("apply", functions[k], turns, *outer, *j)

        earlier: dict[Bound, Any] = {
            one.name: (lambda j, k=k: applied(made, k, counter, j))
            if one.position
            else applied(made, k, counter)
            for k, one in enumerate(group)
        }
        equations = tuple(
            (
                function,
                (*outer, *filter(None, [one.position])),
                one.initial,
                substitute(step, earlier),
            )
            for function, one, step in zip(made, group, steps, strict=True)
        )
        for function in made:
            function.recursion = counter, equations
        functions = known.setdefault(_outline(counter, equations), made)
        known.update(dict.fromkeys(map(id, made[1:]), made))  # so that the next names are new
        for k, one in enumerate(group):
            self._solutions[one.name] = lambda index, *j, k=k: applied(
                functions, k, clamped(difference(index, self._low)), *j
            )


def _change(step: Expr, now: Expr, operator: str) -> Expr | None:
    """c, if the step is `now + c`, or `now * c`. It may mention the state."""
    if same(step, now):
        return "0" if operator == "+" else "1"
    if type(step) is not Node:
        return None
    name, *operands = step
    if name == "if":
        a, b = (_change(arm, now, operator) for arm in operands[1:])
        return None if a is None or b is None else node("if", operands[0], a, b)
    inverse = "-" if operator == "+" else "/"
    for position, operand in enumerate(operands if name == operator else operands[:1]):
        if name in (operator, inverse) and (inner := _change(operand, now, operator)) is not None:
            operands[position] = inner
            return associate(name, operands) if name == operator else node(name, *operands)
    return None


def _bound_names(exprs: list[Expr]) -> list[Bound]:
    """Those that are free, in the order in which they are written."""
    free, found, pending = frozenset().union(*map(free_in, exprs)), dict[Bound, None](), exprs[::-1]
    while pending:
        expr = pending.pop()
        if type(expr) is Bound and expr in free:
            found[expr] = None
        elif free_in(expr) - found.keys() and type(expr) is Node:
            pending += expr[:0:-1]
    return list(found)


def _form(expr: Expr) -> object:
    """Equal for expressions that differ only in their bound names."""
    return repr(abbreviate([expr]))


def _outline(counter: Bound, equations: tuple[Any, ...]) -> object:
    """Equal for two recursions with the same equations."""
    own = {id(function): f"_{k}" for k, (function, *_) in enumerate(equations)}
    closed = []
    for _, parameters, *terms in equations:
        whole = node("=", *terms)
        for name in (counter, *parameters):
            whole = node("forall", name, whole)
        closed.append(whole)
    leaves = (operand for expr in subterms(closed) for operand in expr)
    spelt = {str(leaf): own[id(leaf)] for leaf in leaves if id(leaf) in own}
    return _renamed(abbreviate(closed), spelt)


def _renamed(value: Any, names: dict[str, str]) -> Any:
    if isinstance(value, str):
        return names.get(value, value)
    return tuple(_renamed(member, names) for member in value)
