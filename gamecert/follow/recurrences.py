"""The state of a loop of symbolic length, after any number of turns.

A running sum, product or maximum gets its closed form. What is left is defined by recursion.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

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
    FALSE,
    TRUE,
    Bound,
    FunctionName,
    Node,
    abbreviate,
    as_term,
    associate,
    form,
    free_in,
    is_total,
    node,
    same,
    subterms,
)
from gamecert.follow.finite_values import by_cases, possible
from gamecert.follow.refusal import CannotFollow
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

    def __post_init__(self) -> None:
        self.name.is_state = True

    @property
    def now(self) -> Expr:
        return self.name if self.position is None else node("apply", self.name, self.position)

    def at(self, expr: Expr, position: tuple[Expr, ...]) -> Expr:
        return expr if self.position is None else substitute(expr, {self.position: position[0]})


class _Entry(NamedTuple):
    """Each turn writes one member of a list, at the index plus an offset."""

    table: Carried
    place: Expr
    offset: Expr
    value: Expr
    appends: bool

    def given(self, latest: Expr, expr: Expr = None) -> Expr:
        """The value, with the member that is not yet written, and the one before it, put in."""

        def read(i: Expr) -> Expr:
            lag = difference(self.place, i)
            if lag == "0" and not self.appends:
                return self.table.at(self.table.initial, (i,))
            return latest if latest and lag == "1" else node("apply", self.table.name, i)

        return substitute(expr or self.value, {self.table.name: read})


class Recurrences:
    def __init__(
        self, index: Bound, carried: list[Carried], known: dict[Any, Any], prefix: str
    ) -> None:
        """`known` has the recursions so far: two calls of one loop must give one function."""
        self._index, self._low = index, index.low
        self._solutions: dict[Bound, Solution] = {}
        self.folds: list[tuple[Expr, Expr]] = []  # each over the whole range, with its body
        pending = list(carried)
        for one in carried:
            self._shorten(one, pending)
        while solvable := next(filter(None, (self._closed(one, pending) for one in pending)), None):
            self._solutions[solvable[0].name] = solvable[1]
            pending.remove(solvable[0])
        self.recursive = pending
        if pending:
            self._recur(pending, known, prefix)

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
                    whole = isinstance(term, str) and term.isdigit() and is_total(start)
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
            case ("if", ("and" | "or" as connective, *parts), "1", "0"):  # a flag
                rest = [part for part in parts if part is not node("=", now, "1")]
                test = associate(connective, rest)
                is_flag = (possible(one.initial) or {None}) <= {0, 1} and not one.position
                if is_flag and len(rest) < len(parts) and is_ready(test) and is_total(test):
                    return one, self._flag(connective, one.initial, test)
        if (entry := self._entry(one, unsolved)) and is_ready(value := entry.given(None)):
            return one, self._filled(one, entry, lambda index: self.at(value, index), "0")
        return None

    def _entry(self, one: Carried, unsolved: set[Bound]) -> "_Entry | None":
        match one.step:
            case ("if", ("=" | "<" as relation, j, place), a, b) if j is one.position:
                new, old = (a, b) if relation == "=" else (b, a)
                offset, state = difference(place, self._index), {*unsolved, *self._solutions}
                steady = free_in(offset).isdisjoint([self._index, j, *state])
                appends = relation == "<"
                if appends:  # The list must end at this place, from the first turn on.
                    ends = total(self._low, offset), total(place, "1")
                    steady &= all(
                        difference(*p) == "0" for p in zip(one.lengths, ends, strict=True)
                    )
                if same(old, one.now) and steady and j not in free_in(new):
                    return _Entry(one, place, offset, new, appends)
        return None

    def _filled(self, one: Carried, entry: "_Entry", value: Solution, lag: Expr) -> Solution:
        """Where the turn at index k writes, the list has `value(k + lag)`."""

        def solution(index: Expr, i: Expr) -> Expr:
            k = i if entry.offset == "0" else difference(i, entry.offset)
            own = k if lag == "0" else total(k, lag)
            written = both(at_most(self._low, own), TRUE if entry.appends else less(k, index))
            return choose(written, value(own), one.at(one.initial, (i,)))

        return solution

    def _shorten(self, one: Carried, pending: list[Carried]) -> None:
        """In `x[t + 1] = f(x[t])`, and in `x.append(f(x[-1]))`, one number is all the state."""
        entry, latest = self._entry(one, {other.name for other in pending}), Carried(Bound())
        if entry is None or latest.name not in free_in(entry.given(latest.name)):
            return
        others = [other for other in pending if other is not one]
        latest.initial = one.at(one.initial, (total(self._low, entry.offset, "-1"),))
        latest.step = entry.given(latest.name)
        steps = [entry.given(latest.name, other.step) for other in others]
        if not any(one.name in free_in(step) for step in (latest.step, *steps)):
            for other, step in zip(others, steps, strict=True):
                other.step = step
            pending[:] = [*others, latest]
            self._solutions[one.name] = self._filled(
                one, entry, lambda index: self._solutions[latest.name](index), "1"
            )

    def _flag(self, connective: str, initial: Expr, test: Expr) -> Solution:
        known = {"1": TRUE, "0": FALSE}.get(initial) or by_cases(node("=", initial, "1"))
        fold = "all" if connective == "and" else "any"
        return lambda index: as_term(
            associate(connective, [known, self._fold(fold, test, self._low, index)])
        )

    def _extreme(self, operator: str, initial: Expr, term: Expr) -> Solution:
        low, before = self._low, difference(self._low, "1")
        plain = free_in(term).isdisjoint(self._solutions)
        peeled = plain and form(substitute(term, {self._index: before})) == form(initial)

        def solution(index: Expr) -> Expr:
            if peeled and self._index.after_first:
                return self._fold(operator, term, before, index)
            best = self._fold(operator, term, low, index)
            beats = node("<", initial, best) if operator == "max" else node("<", best, initial)
            return choose(both(less(low, index), beats), best, initial)

        return solution

    def _recur(self, group: list[Carried], known: dict[Any, Any], prefix: str) -> None:
        names, counter = {one.name for one in group}, Bound("0")
        steps = [self.at(one.step, total(self._low, counter)) for one in group]
        own = {*names, counter, *(one.position for one in group)}
        everything = [*steps, *(one.initial for one in group)]
        outer = [name for name in _bound_names(everything) if name not in own]
        if any(name.takes_index for name in outer):
            raise CannotFollow("this inner loop and the outer loop's list depend on each other")
        made = [FunctionName(f"{prefix}{len(known) + k + 1}") for k in range(len(group))]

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
