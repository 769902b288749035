"""Python's statements. One with no method here is refused."""

import ast
import builtins
import contextlib
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from types import CellType
from typing import Any

from gamecert.follow import objects
from gamecert.follow.attributes import attribute, set_attribute
from gamecert.follow.bytecode import Repeat
from gamecert.follow.counting import Counter, counter_of
from gamecert.follow.enclosure import known_truth
from gamecert.follow.evaluator import BINARY, Evaluator
from gamecert.follow.iteration import each
from gamecert.follow.library.builtin import Suppressing
from gamecert.follow.paths import MAX_UNROLLED, Junction, Stopped
from gamecert.follow.patterns import matches
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.state import read
from gamecert.follow.term import formula_expr, is_number
from gamecert.follow.values import has_span

_SIMPLE = ast.Constant, ast.Name  # Reading one twice changes nothing.
_MANY_TERMS = 10_000  # for a huge test to gain. Their number may then multiply at each turn.
_CATCHING = ast.Try, ast.With
_WORDS = {"ClassDef": "a class defined here", "TryStar": "`except*`", "AsyncFunctionDef": "`async`"}


class Frame(Evaluator):
    """One call of a function."""

    def run(self, body: list[ast.stmt]) -> Any:
        self._end = Junction()
        self._loops: list[tuple[Junction, Junction]] = []  # for `break` and for `continue`
        self._handling: list[BaseException] = []
        if len(body) == 1 and type(body[0]) is ast.Return and body[0].value:
            self.at(body[0])
            return self.value(body[0].value)
        self._all_doubts, self._of_the_call = 0, self._doubted
        try:
            return self.m.until(self._end, lambda: self.block(body))
        finally:
            self.m.doubts.current |= self._all_doubts

    def block(self, body: list[ast.stmt]) -> None:
        doubts, outer = self.m.doubts, self._doubted
        for statement in body:
            self.at(statement)
            self._doubted = before = doubts.current
            earlier, self._all_doubts, changes = self._all_doubts, 0, len(doubts.changes)
            try:
                getattr(self, f"run_{type(statement).__name__}", self._refuse)(statement)
            except CannotFollow as refusal:
                refusal.at(self.place(statement))
                raise
            finally:
                self._all_doubts |= doubts.current
                if self._states:
                    doubts.spread(changes, self._all_doubts)
                    doubts.selecting |= self._all_doubts if type(statement) in _CATCHING else before
                    self._doubted, doubts.current = outer, before
                self._all_doubts |= earlier

    def _refuse(self, statement: ast.stmt) -> None:
        kind = type(statement).__name__
        raise CannotFollow(f"{_WORDS.get(kind, f'the statement {kind}')} cannot be followed")

    def run_Pass(self, statement: ast.stmt) -> None:
        """The compiler has acted on `global` and `nonlocal` already."""

    run_Global = run_Nonlocal = run_Pass

    def run_Expr(self, statement: ast.Expr) -> None:
        if isinstance(statement.value, ast.YieldFrom):  # Its value is not kept, so none may use it.
            each(self.m, self.value(statement.value.value), self._yield)
        else:
            self.value(statement.value)

    def run_Return(self, statement: ast.Return) -> None:
        if self._states:  # The tests that lead here select the statement, and are no part of it.
            self._doubted = self._of_the_call
        self.m.park(self._end, self.value(statement.value) if statement.value else None)

    def run_Assign(self, statement: ast.Assign) -> None:
        value = self.value(statement.value)
        for target in statement.targets:
            self.bind(target, value)

    def run_AnnAssign(self, statement: ast.AnnAssign) -> None:
        if statement.value:
            self.bind(statement.target, self.value(statement.value))

    def run_AugAssign(self, statement: ast.AugAssign) -> None:
        m, target = self.m, statement.target

        def updated(old: Any) -> Any:
            op = BINARY[type(statement.op)]
            return objects.binary(m, op, old, self.value(statement.value), in_place=True)

        if isinstance(target, ast.Name):
            self.store(target.id, updated(self.value_Name(target)))
        elif isinstance(target, ast.Attribute):
            owner, name = self.value(target.value), target.attr
            set_attribute(m, owner, name, updated(attribute(m, owner, name)))
        else:
            owner, key = self.value(target.value), self.value(target.slice)
            if hasattr(type(owner), "updated_where") and isinstance(statement.value, _SIMPLE):
                scalar = is_number(self.value(statement.value))
                if scalar and owner.updated_where(m, key, updated):
                    return
            objects.required(m, owner, "__setitem__", key, updated(objects.item(m, owner, key)))

    def run_Delete(self, statement: ast.Delete) -> None:
        for target in statement.targets:
            if isinstance(target, ast.Subscript):
                self.m.call(operator.delitem, self.value(target.value), self.value(target.slice))
            elif isinstance(target, ast.Name) and target.id in self.cells:
                self.value_Name(target)
                self._unbind(self.cells[target.id])
            else:
                raise CannotFollow("only an item or a local variable can be deleted")

    def _unbind(self, cell: CellType) -> None:
        self.m.touch(cell)
        del cell.cell_contents

    def run_If(self, statement: ast.If) -> None:
        test = objects.test_of(self.m, self.value(statement.test))
        arms = statement.body, statement.orelse
        self.m.branch(test, lambda: self.block(arms[0]), lambda: self.block(arms[1]))

    def run_Assert(self, statement: ast.Assert) -> None:
        test = objects.test_of(self.m, self.value(statement.test))
        message = [statement.msg] if statement.msg else []
        self.m.branch(
            test, lambda: None, lambda: self.m.throw(AssertionError(*map(self.value, message)))
        )

    def run_For(self, statement: ast.For) -> None:
        iterable, end = self.value(statement.iter), Junction()

        def turn(member: Any) -> None:
            self.bind(statement.target, member)
            self._turn(statement.body, end)

        def loop() -> None:
            each(self.m, iterable, turn)
            self.block(statement.orelse)

        self.m.until(end, loop)

    def run_While(self, statement: ast.While) -> None:
        m, end, finished = self.m, Junction(), Junction()

        def turns() -> None:
            start, serials = m.path.depth, list[int]()
            while True:
                m.step()
                grows = bool(serials) and serials[-1] - serials[0] > _MANY_TERMS
                limit = start + (MAX_UNROLLED // 5 if grows else MAX_UNROLLED)
                if m.path.depth > limit and any(has_span(read(c)) for c in self.cells.values()):
                    raise CannotFollow(
                        "this `while` may not end; count by 1 to a bound, or use `for`"
                    )
                test = objects.test_of(m, self.value(statement.test))
                serials += [test.serial] if test.size > 10**6 else []
                if test.size < 100 and (known := known_truth(test)) is not None:
                    test = formula_expr(known)
                m.branch(test, lambda: self._turn(statement.body, end), lambda: m.park(finished))

        def counted(counter: Counter) -> None:
            def turn(value: Any) -> None:
                counter.enter(value)
                for other in counter.other_tests:
                    test = objects.test_of(m, self.value(other))
                    m.branch(test, lambda: None, lambda: m.park(finished))
                self._turn(statement.body, end)
                counter.leave(value)

            each(m, counter.values, turn)

        def loop() -> None:
            counter = counter_of(self, statement)
            m.until(finished, turns if counter is None else lambda: counted(counter))
            self.block(statement.orelse)

        m.until(end, loop)

    def _turn(self, body: list[ast.stmt], end: Junction) -> None:
        again, changes = Junction(), len(self.m.doubts.changes)

        def turn() -> None:
            try:
                self.block(body)
            finally:
                if self._states and again.parked:  # A `continue` has skipped some of the changes.
                    self.m.doubts.spread(changes, self._all_doubts)

        self._loops.append((end, again))
        try:
            self.m.until(again, turn)
        finally:
            self._loops.pop()

    def run_Break(self, statement: ast.Break) -> None:
        self.m.park(self._loops[-1][0])

    def run_Continue(self, statement: ast.Continue) -> None:
        self.m.park(self._loops[-1][1])

    def run_Repeat(self, statement: Repeat) -> None:
        self.m.park(self._loops[statement.level][1])

    def run_Raise(self, statement: ast.Raise) -> None:
        def throw(error: Any) -> None:
            error = self.m.call(error) if isinstance(error, type) else error
            if not isinstance(error, Exception):
                raise CannotFollow("what is raised here is not an Exception")
            self.at(statement)
            self.m.throw(error)

        if statement.exc is None and not self._handling:
            raise CannotFollow("a bare `raise` must stand in its handler")
        self.m.split(self.value(statement.exc) if statement.exc else self._handling[-1], throw)

    def run_Try(self, statement: ast.Try) -> None:
        def attempt() -> None:
            handlers = statement.handlers
            kinds = (self.value(one.type) if one.type else BaseException for one in handlers)
            self._try(statement.body, statement.orelse, partial(self._handle, handlers), kinds)

        self._finally(attempt, statement.finalbody) if statement.finalbody else attempt()

    @contextlib.contextmanager
    def _without_warnings(self, caught: Iterable[Any]) -> Iterator[None]:
        """A filter may make a warning an error. A handler that names one expects that."""
        m, before = self.m, self.m.may_warn
        m.tries += 1
        try:
            yield
        finally:
            m.tries -= 1
            groups = caught if m.may_warn > before else ()
            for kind in (k for one in groups for k in (one if type(one) is tuple else [one])):
                named = not isinstance(kind, type) or issubclass(kind, Warning)
                if named or any(issubclass(one, kind) for one in m.alarms):
                    raise CannotFollow("a warning may be caught as an error; test for its cause")

    def _finally(self, attempt: Callable[[], None], final: list[ast.stmt]) -> None:
        """Each way out is stopped at a junction of its own, and goes on after the last block."""
        m, end, raised = self.m, Junction(), Junction()
        outer_end, outer_loops = self._end, self._loops
        self._end, self._loops = Junction(), [(Junction(), Junction()) for _ in outer_loops]
        inner, outer = (
            [first, *(one for pair in loops for one in pair)]
            for first, loops in ((self._end, self._loops), (outer_end, outer_loops))
        )
        finished = Junction()
        try:
            with contextlib.suppress(Stopped), self._catching(raised):
                attempt()
                m.park(finished)
        finally:
            self._end, self._loops = outer_end, outer_loops
        for junction, target in ((finished, end), *zip(inner, outer, strict=True), (raised, None)):
            with contextlib.suppress(Stopped), self._after(junction):
                value = m.gather(junction)
                self.block(final)
                m.park(target, value) if target else m.split(value, m.throw)
        m.gather(end)

    def _try(
        self,
        body: list[ast.stmt],
        orelse: list[ast.stmt],
        handle: Callable[[Any], None],
        caught: Iterable[Any],
    ) -> None:
        m, raised, end = self.m, Junction(), Junction()

        def attempt() -> None:
            with contextlib.suppress(Stopped):
                with self._without_warnings(caught), self._catching(raised):
                    self.block(body)
                self.block(orelse)
                m.park(end)
            with self._after(raised):
                m.split(m.gather(raised), handle)

        m.until(end, attempt)

    @contextlib.contextmanager
    def _after(self, raised: Junction) -> Iterator[None]:
        """A failure in a handler is one of the code whose error it caught."""
        doubts, outer = self.m.doubts, self.m.doubts.handled
        doubts.handled |= raised.doubts
        try:
            yield
        finally:
            doubts.handled = outer

    @contextlib.contextmanager
    def _catching(self, raised: Junction) -> Iterator[None]:
        self.m.handlers.append(raised)
        self._trying += 1
        try:
            yield
        finally:
            self.m.handlers.pop()
            self._trying -= 1

    def _handle(self, handlers: list[ast.ExceptHandler], error: BaseException) -> None:
        for handler in handlers:
            kinds = self.value(handler.type) if handler.type else BaseException
            if self.m.natively(isinstance, error, kinds):
                if handler.name:
                    self.store(handler.name, error)
                self._handling.append(error)
                try:
                    self._run_handler(handler)
                finally:
                    self._handling.pop()
                return
        self.m.throw(error)

    def _run_handler(self, handler: ast.ExceptHandler) -> None:
        """Python deletes the error's name on every way out."""
        if not handler.name:
            self.block(handler.body)
            return
        name = ast.Name(handler.name, ast.Del())
        final = [ast.Assign([name], ast.Constant(None)), ast.Delete([name])]
        located = [ast.fix_missing_locations(ast.copy_location(one, handler)) for one in final]
        self._finally(lambda: self.block(handler.body), located)

    def run_With(self, statement: ast.With) -> None:
        if not statement.items:
            self.block(statement.body)
            return
        first, *others = statement.items
        manager = self.value(first.context_expr)
        if type(manager) is not Suppressing or first.optional_vars:
            raise CannotFollow("`with` is followed for contextlib.suppress and np.errstate alone")

        def handle(error: BaseException) -> None:
            if not isinstance(error, manager.errors):
                self.m.throw(error)

        body: list[ast.stmt] = [ast.copy_location(ast.With(others, statement.body), statement)]
        self._try(body, [], handle, manager.errors) if manager.errors else self.block(body)

    def run_Match(self, statement: ast.Match) -> None:
        m, subject, end = self.m, self.value(statement.subject), Junction()

        def attempt(case: ast.match_case) -> None:
            def taken() -> None:
                self.block(case.body)
                m.park(end)

            def guard() -> None:
                test = objects.test_of(m, self.value(case.guard) if case.guard else True)
                m.branch(test, taken, lambda: None)

            matches(self, case.pattern, subject, guard)

        def attempts() -> None:
            for case in statement.cases:
                attempt(case)

        m.until(end, attempts)

    def run_FunctionDef(self, statement: ast.FunctionDef) -> None:
        decorators = [self.value(decorator) for decorator in statement.decorator_list]
        function = self.value_Lambda(statement)
        for decorator in reversed(decorators):
            function = self.m.call(decorator, function)
        self.store(statement.name, function)

    def run_Import(self, statement: ast.Import) -> None:
        for alias in statement.names:
            package, *inner = alias.name.split(".")
            module = self._import(alias.name, [], 0)
            for name in inner if alias.asname else ():
                module = getattr(module, name)
            self.store(alias.asname or package, module)

    def run_ImportFrom(self, statement: ast.ImportFrom) -> None:
        names = [alias.name for alias in statement.names]
        module = self._import(statement.module or "", names, statement.level)
        for alias in statement.names:
            self.store(alias.asname or alias.name, attribute(self.m, module, alias.name))

    def _import(self, name: str, members: list[str], level: int) -> Any:
        module = self.m.natively(builtins.__import__, name, self.namespace, None, members, level)
        self.m.load_models()
        return module
