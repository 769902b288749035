"""Runs both arms of a symbolic test, and merges the paths where they meet again.

The paths form a tree. Each keeps a journal of the objects that it changed, so that the
interpreter can move from one path to another. `return`, `break` and `raise` park the current
path at a `Junction`. No solver is asked, and no path is dropped.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple, NoReturn

from gamecert.follow import state
from gamecert.follow.doubts import Doubts
from gamecert.follow.equal_keys import Hashes, interchangeable
from gamecert.follow.expression import (
    FALSE,
    TRUE,
    UNDEFINED,
    as_term,
    associate,
    is_sure,
    negate,
    node,
)
from gamecert.follow.merging import Merger
from gamecert.follow.obligations import Obligation, Obligations
from gamecert.follow.refusal import CannotFollow, Place
from gamecert.follow.values import ABSENT, Choice, Maybe
from gamecert.kernel.syntax import Expr

MAX_TESTS = 100_000
MAX_UNROLLED = 50
"""Open tests of a `while` or a recursion beside a symbolic length, where each turn costs more."""

MAX_OPEN_TESTS = 1000
"""Tests whose arms have not met again. A loop on a symbolic condition ends here."""


_serials = count()
_NOWHERE = node("=", UNDEFINED, "0")


class Stopped(BaseException):
    """The current path has been parked, or has failed."""


class Failure(NamedTuple):
    """An error that nothing catches, and where among the variables it is raised."""

    guard: Expr
    error: BaseException
    place: Place | None


class Exit(NamedTuple):
    """A way out of a turn of a symbolic loop, and the places that the turn has changed by then."""

    guard: Expr
    junction: "Junction"
    value: Any
    changed: list[Any]


class Path:
    """The part of its parent on which `test` holds."""

    def __init__(self, parent: "Path | None", test: Expr) -> None:
        self.parent, self.test = parent, test
        self.serial = next(_serials)
        self.depth: int = parent.depth + 1 if parent else 0
        self.facts: dict[int, bool] = parent.facts.copy() if parent else {}
        self.made: set[int] = set()  # the objects born on it, or on the paths merged into it
        self.private: set[int] = set()  # those of them that no other path can see
        self.journal: dict[object, list[Any]] = {}  # each place, with its content before and after
        self.obligations = Obligations()
        self.children = 0
        self.whole = True  # False once a part of it has been merged with a path outside it
        self.failures: list[Failure] | None = None  # a list, if errors go no further than this
        self.doubts: list[tuple[int, Expr]] = []  # if so: each, and what is defined outside it
        self.exits: list[Exit] = []  # if it is a turn of a symbolic loop: where that is left
        if parent:
            parent.children += 1
        self._learn(test, True)

    def _learn(self, formula: Expr, truth: bool) -> None:
        self.facts[formula.serial], self.facts[negate(formula).serial] = truth, not truth
        if formula[0] == "not":
            self._learn(formula[1], not truth)
        elif formula[0] == ("and" if truth else "or"):
            for member in formula[1:]:
                if member.serial not in self.facts:
                    self._learn(member, truth)

    def decides(self, formula: Expr) -> bool | None:
        known = self.facts.get(formula.serial)
        if known is None and formula[0] in ("and", "or"):
            decisive = formula[0] == "or"
            truths = {self.facts.get(member.serial) for member in formula[1:]}
            return decisive if decisive in truths else None if None in truths else not decisive
        return known


class Junction:
    """Where paths meet: the end of a function, of a loop, of a turn of a loop, or a handler."""

    __slots__ = ("doubts", "parked", "serial")

    def __init__(self) -> None:
        self.serial = next(_serials)
        self.parked: list[tuple[Path, Any]] = []
        self.doubts = 0  # of a handler: those of its errors, in case it does not deal with them


class Paths:
    def __init__(self) -> None:
        self.path = Path(None, TRUE)
        self.place: Place | None = None  # the user's line that is running
        self.handlers: list[Junction] = []
        self.tests: list[Expr] = []
        self.doubts = Doubts()
        self.effects = 0  # how often a result came to depend on the path that it was computed on
        self.unordered: set[int] = set()  # the sets and dictionaries whose order has been lost
        self.watchers: dict[int, list[Callable[[], None]]] = {}  # told once, when an object changes
        self._frozen: dict[int, tuple[object, str]] = {}
        self.remade: dict[int, object] = {}  # each stands for whichever list a loop leaves there
        self.twins: dict[int, object] = {}  # each may stand for another object that is like it
        self.hashes = Hashes()
        self.changed_outside = False
        self.births = 0
        self.generator: object = None  # the run of a user's generator whose own code is running
        self.outside_generator = 0  # how many of the handlers are
        self.excused = 0  # While this is positive, nothing is required.
        self.nesting = 0  # of `apart`: the whole run, then each symbolic loop or bound variable
        self._turns: list[Path] = []
        self.leaving: dict[Junction, Path] = {}  # All of this path is known to reach the junction.
        self.oldest_change = math.inf  # the least of the `births` of what has been changed
        self._born: dict[int, tuple[int, object]] = {}

    def setting(self, name: str, value: Any, code: Callable[[Any], Any], argument: Any) -> None:
        """Run the code with one of these fields set. A generator and its consumer take turns."""
        outer = getattr(self, name)
        setattr(self, name, value)
        try:
            code(argument)
        finally:
            setattr(self, name, outer)

    def born(self, made: Any) -> Any:
        """Note a new object. Only paths that come from this one can see it."""
        self._born[id(made)] = self.births, made
        self.births += 1
        self.path.made.add(id(made))
        self.path.private.add(id(made))
        return made

    def forget(self, cells: Iterable[Any]) -> None:
        """These were born on the current path, and nothing refers to them any more."""
        for key in map(id, cells):
            del self._born[key]
            self.path.made.remove(key)
            self.path.private.remove(key)

    def birth(self, value: Any) -> int:
        """How many objects were born before it; −1 if it comes from outside."""
        return self._born.get(id(value), (-1,))[0]

    def touch(self, place: Any) -> None:
        """Call this before changing an object."""
        owner = id(_owner(place))
        self.oldest_change = min(self.oldest_change, self._born.get(owner, (-1,))[0])
        if owner in self._frozen:
            raise CannotFollow(self._frozen[owner][1])
        self._notify(place)
        self.record(place)

    def freeze(self, objects: Iterable[Any], cause: str) -> None:
        """A later change to one of these is refused, for this cause."""
        self._frozen.update((id(one), (one, cause)) for one in objects)

    def _notify(self, place: Any) -> None:
        for watcher in self.watchers.pop(id(_owner(place)), ()):
            watcher()

    def record(self, place: Any) -> None:
        """As `touch`, for a change that no code can notice, such as filling a cache."""
        owner = id(_owner(place))
        journal = self.path.journal
        self.doubts.change(_owner(place))
        if owner not in self.path.private and (key := state.identity(place)) not in journal:
            journal[key] = [place, state.read(place), None]
            self.changed_outside |= owner not in self._born

    def require(self, term: Expr, like: Obligation | None = None) -> None:
        """The code has computed this term, so it fails wherever the term is undefined."""
        if not is_sure(term):
            self.effects += 1
            if not self.excused:
                self.path.obligations.add(term, like, generator=self.generator)

    def decides(self, test: Expr) -> bool | None:
        """What the current path knows of the test. A cache may not take that to another path."""
        known = self.path.decides(test)
        if known is not None and test is not TRUE and test is not FALSE:
            self.effects += 1
            self.require(test)  # On nan, both s > 0 and s <= 0 are false.
        return known

    def insist(self, test: Expr) -> None:
        """What the code does where this fails is not followed, so nothing is defined there."""
        if not self.decides(test):
            self.require(node("if", test, "0", UNDEFINED))
            self.doubt(associate("or", [test, _NOWHERE]))

    def doubt(self, safe: Expr, bit: int = 0) -> None:
        """What is being computed is right only where this formula is defined. It is true there."""
        top, guard = self._reached()
        bit = bit or self.doubts.new()
        top.doubts.append((bit | self.doubts.handled, associate("or", [negate(guard), safe])))
        self.doubts.current |= bit

    def safe_from(self, doubts: int) -> list[Expr]:
        return [safe for bit, safe in self._reached()[0].doubts if bit & doubts]

    def forget_doubts(self) -> None:
        self._reached()[0].doubts.clear()

    def _reached(self) -> tuple[Path, Expr]:
        """The path at which errors end, and where in it the current one lies."""
        tests, path = [], self.path
        while path.failures is None:
            assert path.parent is not None
            tests.append(path.test)
            path = path.parent
        return path, associate("and", reversed(tests))

    def branch(self, test: Expr, yes: Callable[[], Any], no: Callable[[], Any]) -> Any:
        """The value of `yes()` where the test holds, and of `no()` elsewhere."""
        if test is TRUE or test is FALSE:
            return yes() if test is TRUE else no()
        if (known := self.decides(test)) is not None:
            return yes() if known else no()
        self.tests.append(test)
        if len(self.tests) > MAX_TESTS:
            raise CannotFollow(f"the code makes over {MAX_TESTS:,} symbolic tests")
        if self.path.depth > MAX_OPEN_TESTS:
            raise CannotFollow(f"one path has over {MAX_OPEN_TESTS} tests: is a loop unbounded?")
        self.path.obligations.tested(test)
        end = Junction()
        for path, arm in ((Path(self.path, test), yes), (Path(self.path, negate(test)), no)):
            self._switch(path)
            try:
                value = arm()
                end.parked.append((self.path, value))
            except Stopped:
                pass
        return self.gather(end)

    def cases(self, options: Sequence[tuple[Expr, Any]], then: Callable[[Any], Any]) -> Any:
        """`then` of the first value whose guard holds. The last guard is not tested."""
        (guard, value), *others = options
        if not others:
            return then(value)
        return self.branch(guard, lambda: then(value), lambda: self.cases(others, then))

    def split(self, value: Any, then: Callable[[Any], Any]) -> Any:
        """`then` of a value that is no `Choice`."""
        return self.cases(value.options, then) if type(value) is Choice else then(value)

    def present(self, slot: Any, missing: Callable[[], Any]) -> Any:
        """The content of a variable or a key where it is set, and `missing()` elsewhere."""
        if type(slot) is Maybe:
            return self.branch(slot.guard, lambda: slot.value, missing)
        return missing() if slot is ABSENT else slot

    def park(self, junction: Junction, value: Any = None) -> NoReturn:
        if self._turns and junction.serial < (turn := self._turns[-1]).serial:
            _, _, way = _ancestor(turn, self.path)
            changed = [entry[0] for path in (turn, *way) for entry in path.journal.values()]
            if self.leaving.get(junction) in way:
                del way[way.index(self.leaving[junction]) + 1 :]
            guard = associate("and", (path.test for path in way))
            turn.exits.append(Exit(guard, junction, value, changed))
            for obligation in (one for path in way for one in path.obligations):
                turn.obligations.add(node("if", guard, as_term(obligation.term), "0"), obligation)
            self.discard()
        junction.parked.append((self.path, value))
        raise Stopped

    def discard(self) -> NoReturn:
        """End the current path. It has been accounted for, or cannot be taken."""
        top = self.path
        while top.failures is None and top.parent:
            top = top.parent
        self._release(self.path, top, failed=True)
        raise Stopped

    def until(self, junction: Junction, body: Callable[[], Any]) -> Any:
        """Run the body, and go on from all the paths that finish it or are parked here."""
        try:
            value = body()
            if not junction.parked:
                return value
            junction.parked.append((self.path, value))
        except Stopped:
            pass
        return self.gather(junction)

    def throw(self, error: BaseException) -> NoReturn:
        """The code raises an error on the current path."""
        self.effects += 1
        # Python turns StopIteration into another error where it leaves a generator.
        if len(self.handlers) > (self.outside_generator if isinstance(error, StopIteration) else 0):
            self.doubts.current |= (bit := self.doubts.new())
            self.handlers[-1].doubts |= bit | self.doubts.handled
            self.park(self.handlers[-1], error)
        self.fail(error)

    def fail(self, error: BaseException) -> NoReturn:
        """As `throw`, past every handler."""
        top, guard = self._reached()
        assert top.failures is not None
        top.failures.append(Failure(guard, error, self.place))
        self.doubt(_NOWHERE)
        self.discard()

    def gather(self, junction: Junction) -> Any:
        """Merge the parked paths into the current one, and their values into one."""
        if not junction.parked:
            raise Stopped
        path, value = junction.parked.pop()
        self._switch(path)
        while junction.parked:
            value = self._merge(*junction.parked.pop(), value)
        # Where every sibling has failed, the code goes on as if there had been no test.
        while (parent := self.path.parent) and parent.children == 1 and parent.whole:
            if self.path.failures is not None:
                break
            self._fold()
        return value

    def apart(self, body: Callable[[], Any], *, exits: bool = False) -> tuple[Any, Path]:
        """Run the body, and undo what it did to older objects: its value, and its path."""
        start, handlers, self.handlers = self.path, self.handlers, []
        inner = Path(start, TRUE)
        inner.failures = []
        self._turns += [inner] * exits
        excused, self.excused = self.excused, 0
        self._switch(inner)
        self.nesting += 1
        try:
            value = body()
            while self.path is not inner:  # Every other path has failed.
                self._fold()
        except Stopped:
            value = ABSENT
        finally:
            self.nesting -= 1
            self._switch(start)
            start.children -= 1
            start.made |= inner.made
            start.private |= inner.made
            self.handlers, self.excused = handlers, excused
            del self._turns[len(self._turns) - exits :]
        return value, inner

    def _switch(self, target: Path) -> None:
        if target is not self.path:
            for entry in self.path.journal.values():
                entry[2] = state.read(entry[0])
            _, leaving, entering = _ancestor(self.path, target)
            for path in reversed(leaving):
                for place, before, _ in path.journal.values():
                    self._put(place, before)
            for path in entering:
                for place, _, after in path.journal.values():
                    self._put(place, after)
            self.path = target

    def _put(self, place: Any, content: Any) -> None:
        self._notify(place)
        state.write(place, content)
        if isinstance(place, set):
            self.unordered.add(id(place))

    def _fold(self) -> None:
        """The current path is all that is left of its parent, and becomes that parent."""
        child, parent = self.path, self.path.parent
        assert parent is not None
        parent.made |= child.made
        parent.private |= child.made
        for key, entry in child.journal.items():
            if id(_owner(entry[0])) not in parent.private:
                parent.journal.setdefault(key, entry)
        parent.obligations += child.obligations
        parent.children = 0
        self.path = parent

    def _release(self, path: Path, top: Path, *, failed: bool) -> None:
        """Take a path out of the tree, with each ancestor below `top` that has no other child."""
        gone = True
        while path is not top:
            assert path.parent is not None
            path.parent.children -= gone
            path.whole &= failed
            path = path.parent
            gone = gone and not path.children

    def _merge(self, first: Path, first_value: Any, second_value: Any) -> Any:
        second = self.path
        top, *sides = _ancestor(first, second)
        guards = [associate("and", (path.test for path in side)) for side in sides]
        if sides[0][0].test is negate(sides[1][0].test):
            merger = Merger(sides[0][0].test)
        else:
            merger = Merger(guards[0] if guards[0].size <= guards[1].size else negate(guards[1]))
        self.hashes.check()
        self._switch(top)
        self.hashes.check()
        self._release(first, top, failed=False)
        self._release(second, top, failed=False)
        complete = top.whole and not top.children
        merged = Path(top, TRUE if complete else associate("or", guards))
        changes: list[dict[object, Any]] = [{}, {}]
        for side, changed in zip(sides, changes, strict=True):
            for path in side:
                merged.made |= path.made
                for key, (place, before, after) in path.journal.items():
                    merged.journal.setdefault(key, [place, before, None])
                    changed[key] = after
        for key, entry in merged.journal.items():
            place, before, _ = entry
            a, b = (changed.get(key, before) for changed in changes)
            seen = [_on(place, side) for side in sides]
            if seen[0] != seen[1]:
                entry[2] = a if seen[0] else b
            else:
                if isinstance(place, dict | set):
                    self.twins |= interchangeable(a, b)
                entry[2], ordered = state.merge(place, a, b, merger)
                if not ordered:
                    self.unordered.add(id(place))
        value = merger.values(first_value, second_value)
        for number, side in enumerate(sides):
            owed = [obligation for path in side for obligation in path.obligations]
            merged.obligations.inherit(owed, merger, number)
        self._switch(merged)
        if complete:
            self._fold()
        return value


def _owner(place: Any) -> Any:
    return place.owner if type(place) is state.Slot else place


def _on(place: Any, paths: Iterable[Path]) -> bool:
    """Whether the object was born on one of these paths."""
    return any(id(_owner(place)) in path.made for path in paths)


def _ancestor(a: Path, b: Path) -> tuple[Path, list[Path], list[Path]]:
    """The lowest common ancestor, and the way down from it to each."""
    left: list[Path] = []
    right: list[Path] = []
    while a is not b:
        deeper, way = (a, left) if a.depth >= b.depth else (b, right)
        way.append(deeper)
        assert deeper.parent is not None
        a, b = (deeper.parent, b) if way is left else (a, deeper.parent)
    return a, left[::-1], right[::-1]
