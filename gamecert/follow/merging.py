"""One value for two paths: it is the first where a test holds, and the second elsewhere.

Numbers and truth values merge into one term. Objects keep their identity, in a `Choice`. This is
the type-driven merging of Torlak and Bodík, A lightweight symbolic virtual machine.
"""

from collections.abc import Sequence
from types import MethodType
from typing import Any, NamedTuple

from gamecert.follow.binding import difference
from gamecert.follow.expression import (
    FALSE,
    TRUE,
    Bound,
    Node,
    associate,
    either,
    negate,
    node,
    same,
)
from gamecert.follow.term import (
    Float,
    Formula,
    Inverted,
    Real,
    Symbolic,
    formula_expr,
    is_truth,
    term_expr,
)
from gamecert.follow.values import (
    ABSENT,
    UNREADABLE,
    Choice,
    Span,
    guarded,
    is_finite,
    is_span,
    maybe,
    replaced,
    spanning,
    types_of,
)
from gamecert.kernel.syntax import Expr


class Joint(NamedTuple):
    """A term or formula that a merge made, and what it is on each side."""

    whole: Node
    sides: tuple[Expr, Expr]


class Merger:
    """Merges values under one test. `joints` lists the terms that it made."""

    def __init__(self, test: Expr) -> None:
        self.test = test
        self.joints: list[Joint] = []

    def values(self, a: Any, b: Any) -> Any:
        if a is b:
            return a
        if _kind(a) == _kind(b) and type(a) is not Choice:
            return self._alike(a, b)
        sides: dict[object, list[tuple[Expr, Any]]] = {}
        for side, value in enumerate((a, b)):
            for guard, option in value.options if type(value) is Choice else [(TRUE, value)]:
                sides.setdefault(_kind(option), [(FALSE, ABSENT)] * 2)[side] = guard, option
        options = [self._present(*pair) for pair in sides.values()]
        options = [option for option in options if option[0] is not FALSE]
        return Choice(options) if len(options) > 1 else options[0][1]

    def slots(self, a: Any, b: Any) -> Any:
        """As `values`, where either may be absent."""
        if a is b or a is UNREADABLE or b is UNREADABLE:
            return a if a is b else UNREADABLE
        if is_span(a) or is_span(b):
            return self._spans(a, b)
        return maybe(*self._present(guarded(a), guarded(b)))

    def _spans(self, a: Any, b: Any) -> Any:
        def spread(slot: Any) -> Span:
            return (
                slot.span
                if is_span(slot)
                else Span(Bound(), "0" if slot is ABSENT else "1", (slot,))
            )

        first, second = spread(a), spread(b)
        alike = difference(first.count, second.count) == "0"
        count = first.count if alike else node("if", self.test, first.count, second.count)
        index = Bound("0", count)
        sides = (
            [replaced(slot, {span.index: index}) for slot in span.slots if slot is not ABSENT]
            for span in (first, second)
        )
        left, right = sides
        slots = right if a is ABSENT else left if b is ABSENT else self.sequences(left, right)
        return spanning(Span(index, count, tuple(slots)))

    def sequences(self, a: Sequence[Any], b: Sequence[Any]) -> list[Any]:
        """Place by place. Where one has fewer members, the others are there on its side alone."""
        length = max(len(a), len(b))
        padded = ([*members, *[ABSENT] * (length - len(members))] for members in (a, b))
        return [slot for slot in map(self.slots, *padded) if slot is not ABSENT]

    def _present(self, a: tuple[Expr, Any], b: tuple[Expr, Any]) -> tuple[Expr, Any]:
        value = b[1] if a[1] is ABSENT else a[1] if b[1] is ABSENT else self.values(a[1], b[1])
        return a[0] if a[0] is b[0] else either(self.test, a[0], b[0]), value

    def _alike(self, a: Any, b: Any) -> Any:
        if isinstance(a, tuple):
            return tuple.__new__(type(a), map(self.values, a, b))
        if type(a) is MethodType:
            return MethodType(a.__func__, self.values(a.__self__, b.__self__))
        if not is_finite(a):
            return a
        types = types_of(a) | types_of(b)
        known = not isinstance(a, Symbolic) and not isinstance(b, Symbolic)
        if known and types_of(a) == types_of(b) and a == b and not isinstance(a, float):
            return a
        if is_truth(a) and is_truth(b):
            sides = formula_expr(a), formula_expr(b)
            whole = sides[0] if sides[0] is sides[1] else either(self.test, *sides)
            self.joints.append(Joint(whole, sides))
            return (Inverted if Inverted in (type(a), type(b)) else Formula)(whole, types)
        left, right = term_expr(a), term_expr(b)
        if same(left, right):
            return a if types == types_of(a) else Real(left, types)
        return Real(self._terms(left, right), types)

    def _terms(self, a: Expr, b: Expr) -> Expr:
        """A running total stays a sum of independent branches, where nesting would tie them."""
        for longer, shorter, sign in ((a, b, 1), (b, a, -1)):
            if (step := _increment(longer, shorter)) is not None:
                return associate("+", [shorter, self._branch(*(step, "0")[::sign])])
        left, right = _summands(a), _summands(b)
        if len(left) > 1 and len(right) > 1 and _has_branch(left[:-1]):
            common = min(len(left), len(right)) - 1
            if all(map(same, left[:common], right[:common])):
                rest = (associate("+", summands[common:]) for summands in (left, right))
                return associate("+", [*left[:common], self._branch(*rest)])
        return self._branch(a, b)

    def _branch(self, a: Expr, b: Expr) -> Expr:
        test = self.test
        whole = node("if", negate(test), b, a) if test[0] == "not" else node("if", test, a, b)
        self.joints.append(Joint(whole, (a, b)))
        return whole


def _summands(term: Expr) -> Sequence[Expr]:
    return term[1:] if type(term) is Node and term[0] == "+" else (term,)


def _has_branch(summands: Sequence[Expr]) -> bool:
    return any(type(term) is Node and term[0] in ("if", "+") for term in summands)


def _increment(after: Expr, before: Expr) -> Expr | None:
    """What was added to a total that has branches in it already."""
    old, new = _summands(before), _summands(after)
    if type(after) is not Node or not _has_branch(old):
        return None
    if after[0] == "-" and after[1] is before:
        return node("*", "-1", after[2])
    for start in (old, (before,)):
        if len(new) > len(start) and all(map(same, new, start)):
            return associate("+", new[len(start) :])
    return None


def _kind(value: Any) -> object:
    """Two values of one kind merge into one value of that kind."""
    if is_finite(value) and (isinstance(value, Symbolic | Float) or _is_plain(value)):
        return "number"
    if isinstance(value, tuple) and not hasattr(value, "__dict__"):
        return type(value), len(value)
    if type(value) is MethodType:
        return MethodType, id(value.__func__)
    if type(value) is range:  # Equal ranges may have different ends.
        return range, value.start, value.stop, value.step
    return (type(value), value) if type(value) in (str, float) else id(value)


def _is_plain(number: object) -> bool:
    """A member of an enum of numbers is more than its value."""
    return type(number).__module__ in ("builtins", "fractions", "numpy")
