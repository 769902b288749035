"""Python's expressions. One with no method here is refused."""

import ast
import builtins
import operator
import sysconfig
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any, TypeAlias

from gamecert.follow import objects, source, state
from gamecert.follow.attributes import attribute, set_attribute
from gamecert.follow.bytecode import Closure, Global
from gamecert.follow.hash_loops import has_order
from gamecert.follow.iteration import (
    Body,
    Lazy,
    as_tuple,
    assign,
    at_once,
    compacted,
    each,
    in_any_order,
    listed,
    members_of,
)
from gamecert.follow.library.unbounded import Nat, Tail
from gamecert.follow.machine import Machine
from gamecert.follow.obligations import now
from gamecert.follow.reachable import reachable
from gamecert.follow.refusal import CannotFollow, Place
from gamecert.follow.scopes import Scope, named_in, scopes
from gamecert.follow.spans import joined
from gamecert.follow.state import read
from gamecert.follow.term import Formula, is_number
from gamecert.follow.values import ABSENT, Choice, Maybe, has_span

Comprehension: TypeAlias = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

BINARY: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Pow: operator.pow, ast.MatMult: operator.matmul, ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_, ast.BitXor: operator.xor, ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
}  # fmt: skip
_ORDERS: dict[type, Callable[..., Any]] = {
    ast.Lt: operator.lt, ast.LtE: operator.le, ast.Eq: operator.eq, ast.NotEq: operator.ne,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_UNARY: dict[type, Callable[..., Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_HIDDEN = str(Path(__file__).parent), sysconfig.get_path("stdlib")


class Evaluator:
    """The variables of one call, each in a cell as a closure would hold it."""

    def __init__(
        self,
        m: Machine,
        function: FunctionType,
        cells: dict[str, CellType],
        consumer: Body | None = None,
    ) -> None:
        self.m, self.function, self.cells, self._consumer = m, function, cells, consumer
        self.code, self.namespace = function.__code__, function.__globals__
        self._trying = 0  # how many of its own `try` blocks are running
        # An error in a model, the standard library or a generated method is named by its caller.
        file = self.code.co_filename
        self._shown = not file.startswith(_HIDDEN) and not (file == "<string>" and m.place)
        self._shown |= "-packages" in file and not file.startswith(_HIDDEN[0])
        # Code that states hypotheses has its doubts kept by variable. Elsewhere they add up.
        self._states = self._shown and (self.code in m.stating or "ForAll" in self.code.co_names)
        self._doubted = m.doubts.current  # what each expression of the running statement rests on

    def place(self, part: ast.AST) -> Place | None:
        return (self.code.co_filename, part.lineno) if self._shown else None  # type: ignore[attr-defined]

    def at(self, part: ast.AST) -> None:
        self.m.place = self.place(part) or self.m.place

    def value(self, expr: ast.expr) -> Any:
        try:
            method = _METHODS.get(type(expr))
            if method is None:
                raise CannotFollow(f"the expression {type(expr).__name__} cannot be followed")
            return self._apart(method, expr) if self._shown else method(self, expr)
        except CannotFollow as refusal:
            refusal.at(self.place(expr))
            raise

    def _apart(self, method: Callable[["Evaluator", Any], Any], expr: ast.expr) -> Any:
        """Its value, which does not rest on the doubts of the expressions beside it."""
        doubts = self.m.doubts
        beside, doubts.current = doubts.current, self._doubted
        changes = len(doubts.changes)
        try:
            result = method(self, expr)
            if self._states and type(expr) is ast.Call:
                doubts.spread(changes, doubts.current)
            if isinstance(result, Formula) or (self._states and not is_number(result)):
                doubts.note(doubts.results, result)
            if self._states and doubts.current:
                members = result if type(result) is list else [result]
                doubts.selecting |= doubts.current if Choice in map(type, members) else 0
            return result
        finally:
            doubts.current |= beside

    def _read_doubts(self, name: str, cell: CellType | None, value: Any) -> None:
        """Those of a variable, and of all that the code can read through its value."""
        doubts = self.m.doubts
        if type(value) is ModuleType:
            value = named_in([(name, value)], self.code)
        elif type(value) is FunctionType and value.__code__ in self.m.stating:
            value = vars(value)  # It reads its own variables in this way.
        read = [doubts.variable(self.namespace, name) if cell is None else cell]
        for one, _ in reachable([value]):
            read.append(one)
            if type(one) is Scope:
                read += (doubts.variable(one.variables, named) for named in one.names)
        for one in read:
            doubts.current |= doubts.of(doubts.places, one)

    def value_Constant(self, expr: ast.Constant) -> Any:
        return expr.value

    def value_Name(self, expr: ast.Name) -> Any:
        name, cell = expr.id, None if type(expr) is Global else self.cells.get(expr.id)
        if cell is not None:
            found = state.read(cell)
        else:
            found = self.namespace.get(name, ABSENT)
            found = vars(builtins).get(name, ABSENT) if found is ABSENT else found
        if self._states and self.m.doubts.places:
            self._read_doubts(name, cell, found)
        if found is ABSENT or type(found) is Maybe:
            self.m.unset_reads += 1
            error = UnboundLocalError if cell else NameError
            return self.m.present(found, lambda: self.m.throw(error(f"{name} is not defined")))
        return found

    def store(self, name: str, value: Any) -> None:
        if name in self.cells:
            if self.m.path.depth == 1:  # Under no test, nothing is left of its old value.
                self.m.doubts.places.pop(id(self.cells[name]), None)
            assign(self.m, self.cells[name], value)
        else:
            self.m.touch(self.namespace)
            self.m.doubts.change(self.m.doubts.variable(self.namespace, name))
            self.namespace[name] = value

    def bind(self, target: ast.expr, value: Any) -> None:
        m = self.m
        if type(target) is ast.Name:
            self.store(target.id, value)
        elif isinstance(target, ast.Attribute):
            set_attribute(m, self.value(target.value), target.attr, value)
        elif isinstance(target, ast.Subscript):
            owner = self.value(target.value)
            objects.required(m, owner, "__setitem__", self.value(target.slice), value)
        elif type(value) is tuple:
            self._unpack(target.elts, value)  # type: ignore[attr-defined]
        else:
            members_of(m, value, lambda members: self._unpack(target.elts, members))  # type: ignore[attr-defined]

    def _unpack(self, targets: list[ast.expr], members: Sequence[Any]) -> None:
        for position, target in enumerate(targets):
            if isinstance(target, ast.Starred) and len(members) >= len(targets) - 1:
                end = len(members) - (len(targets) - position - 1)
                starred = self.m.born(list(members[position:end]))
                members = [*members[:position], starred, *members[end:]]
        if len(members) != len(targets):
            self.m.throw(
                ValueError(f"expected {len(targets)} values to unpack, got {len(members)}")
            )
        for target, member in zip(targets, members, strict=True):
            self.bind(target.value if isinstance(target, ast.Starred) else target, member)

    def value_NamedExpr(self, expr: ast.NamedExpr) -> Any:
        value = self.value(expr.value)
        self.store(expr.target.id, value)
        return value

    def value_Attribute(self, expr: ast.Attribute) -> Any:
        return attribute(self.m, self.value(expr.value), expr.attr)

    def value_Subscript(self, expr: ast.Subscript) -> Any:
        return objects.item(self.m, self.value(expr.value), self.value(expr.slice))

    def value_Slice(self, expr: ast.Slice) -> slice:
        return slice(*(end and self.value(end) for end in (expr.lower, expr.upper, expr.step)))

    def value_BinOp(self, expr: ast.BinOp) -> Any:
        left, right = self.value(expr.left), self.value(expr.right)
        result = objects.binary(self.m, BINARY[type(expr.op)], left, right)
        if isinstance(result, Formula) and self.code in self.m.stating:
            operands = [side.expr for side in (left, right) if isinstance(side, Formula)]
            self.m.path.obligations.connected(result.expr, operands, self.m.generator)
        if isinstance(result, Formula) and type(expr.op) is ast.BitAnd:
            self.m.doubts.conjuncts[id(result)] = result, [left, right]
        return result

    def value_UnaryOp(self, expr: ast.UnaryOp) -> Any:
        operand = self.value(expr.operand)
        if isinstance(expr.op, ast.Not):
            return objects.falsehood(self.m, operand)
        result = objects.unary(self.m, _UNARY[type(expr.op)], operand)
        if isinstance(result, Formula) and isinstance(operand, Formula):
            self.m.path.obligations.connected(result.expr, [operand.expr], self.m.generator)
        return result

    def value_IfExp(self, expr: ast.IfExp) -> Any:
        test = objects.test_of(self.m, self.value(expr.test))
        return self.m.branch(test, lambda: self.value(expr.body), lambda: self.value(expr.orelse))

    def value_BoolOp(self, expr: ast.BoolOp, position: int = 0) -> Any:
        value = self.value(expr.values[position])
        if position == len(expr.values) - 1:
            return value
        arms = [lambda: self.value_BoolOp(expr, position + 1), lambda: value]
        order = 1 if isinstance(expr.op, ast.And) else -1
        return self.m.branch(objects.test_of(self.m, value), *arms[::order])

    def value_Compare(self, expr: ast.Compare) -> Any:
        def link(position: int, left: Any) -> Any:
            right = self.value(expr.comparators[position])
            result = self._related(type(expr.ops[position]), left, right)
            if position == len(expr.ops) - 1:
                return result
            test = objects.test_of(self.m, result)
            return self.m.branch(test, lambda: link(position + 1, right), lambda: result)

        return link(0, self.value(expr.left))

    def _related(self, relation: type, left: Any, right: Any) -> Any:
        if relation in _ORDERS:
            return objects.compare(self.m, _ORDERS[relation], left, right)
        if relation in (ast.Is, ast.IsNot):
            result = objects.identical(self.m, left, right)
        else:
            result = self.m.call(operator.contains, right, left)
        return result if relation in (ast.Is, ast.In) else objects.falsehood(self.m, result)

    def value_Call(self, expr: ast.Call) -> Any:
        m, function, start = self.m, self.value(expr.func), (now(), self.m.births)
        arguments, keywords = self._slots(expr.args), dict[str, Any]()
        for keyword in expr.keywords:
            value = self.value(keyword.value)
            named = {keyword.arg: value} if keyword.arg else m.call(dict, value)
            if type(named) is not dict or Maybe in map(type, named.values()):
                raise CannotFollow("the keywords of this call depend on the variables")
            if not has_order(m, named):
                raise CannotFollow("the order of these keywords is not known; sort them")
            if named.keys() & keywords.keys():
                m.throw(TypeError("a keyword is given twice"))
            keywords |= named
        if function is super and not arguments:
            names = "__class__", self.code.co_varnames[0]
            arguments = [self.value_Name(ast.Name(name)) for name in names]
        self.at(expr)
        place, m.call_start = m.place, start
        if Maybe in map(type, arguments):
            result = compacted(m, arguments, lambda given: m.call(function, *given, **keywords))
        else:
            result = m.call(function, *arguments, **keywords)
        m.place = place
        return result

    def _slots(self, exprs: list[ast.expr]) -> list[Any]:
        slots = []
        for expr in exprs:
            if type(expr) is ast.Starred:
                slots += listed(self.m, self.value(expr.value))
            else:
                slots.append(self.value(expr))
        return slots

    def value_List(self, expr: ast.List) -> Any:
        return self._display(expr, lambda slots: self.m.born(joined(slots)))

    def value_Tuple(self, expr: ast.Tuple) -> Any:
        return self._display(expr, lambda slots: as_tuple(self.m, slots))

    def _display(self, expr: ast.List | ast.Tuple, make: Callable[[list[Any]], Any]) -> Any:
        """It has no end if its last part is the tail of a `Seq`."""
        if not expr.elts or type(last := expr.elts[-1]) is not ast.Starred:
            return make(self._slots(expr.elts))
        slots, rest = self._slots(expr.elts[:-1]), self.value(last.value)
        if type(rest) is Tail:
            return rest.after(self.m, slots)
        return make(slots + listed(self.m, rest))

    def value_Set(self, expr: ast.Set) -> Any:
        made = self.m.call(set, members := self._slots(expr.elts))
        if len(members) > 1:
            self.m.unordered.add(id(made))  # The compiler may have put them in another order.
        return made

    def value_Dict(self, expr: ast.Dict) -> Any:
        made = self.m.born({})
        for key, value in zip(expr.keys, expr.values, strict=True):
            if key is None:
                self.m.call(dict.update, made, self.value(value))
            else:
                self.m.call(dict.__setitem__, made, self.value(key), self.value(value))
        return made

    def value_GeneratorExp(self, expr: Comprehension) -> Lazy:
        first = self.value(expr.generators[0].iter)
        own, others = _variables(expr)

        def start(body: Body, members: Any = first) -> None:
            cells = self.cells | {name: self.m.born(CellType()) for name in own}
            Evaluator(self.m, self.function, cells)._generate(expr, 0, members, body)

        cells = [self.cells[name] for name in others if name in self.cells]
        lazy = Lazy(self.m, start, first, *cells, *scopes(self.namespace, self.code))
        lazy.filters = bool(expr.generators[0].ifs) and any(
            map(has_span, [first, *(first.sources if type(first) is Lazy else ())])
        )
        if not has_order(self.m, first):
            lazy.at_once = lambda: at_once(
                self.m, lazy, partial(start, members=in_any_order(first))
            )
        return lazy

    def _generate(self, expr: Comprehension, level: int, iterable: Any, body: Body) -> None:
        loop = expr.generators[level]
        if loop.is_async:
            raise CannotFollow("`async` cannot be followed")

        def passing(tests: list[ast.expr]) -> None:
            if tests:
                test = objects.test_of(self.m, self.value(tests[0]))
                self.m.branch(test, lambda: passing(tests[1:]), lambda: None)
            elif level + 1 < len(expr.generators):
                self._generate(expr, level + 1, self.value(expr.generators[level + 1].iter), body)
            elif isinstance(expr, ast.DictComp):
                body((self.value(expr.key), self.value(expr.value)))
            else:
                body(self.value(expr.elt))

        def turn(member: Any) -> None:
            self.bind(loop.target, member)
            passing(loop.ifs)

        each(self.m, iterable, turn)

    def value_ListComp(self, expr: ast.ListComp) -> Any:
        return listed(self.m, self.value_GeneratorExp(expr))

    def value_SetComp(self, expr: ast.SetComp) -> Any:
        return self.m.call(set, self.value_GeneratorExp(expr))

    def value_DictComp(self, expr: ast.DictComp) -> Any:
        return self.m.call(dict, self.value_GeneratorExp(expr))

    def value_Yield(self, expr: ast.Yield) -> None:
        self._yield(self.value(expr.value) if expr.value else None)

    def _yield(self, value: Any) -> None:
        if self._consumer is None or self._trying:
            raise CannotFollow("`yield` inside `try` cannot be followed")
        self._consumer(value)

    def value_JoinedStr(self, expr: ast.JoinedStr) -> Any:
        return self.m.call(str.join, "", tuple(map(self.value, expr.values)))

    def value_FormattedValue(self, expr: ast.FormattedValue) -> Any:
        value = self.value(expr.value)
        if expr.conversion != -1:
            value = self.m.call({"s": str, "r": repr, "a": ascii}[chr(expr.conversion)], value)
        return self.m.call(format, value, self.value(expr.format_spec) if expr.format_spec else "")

    def value_Lambda(self, expr: source.Definition) -> FunctionType:
        code = source.code_of(expr, self.code)
        if code is None:
            raise CannotFollow("this function's code could not be found")
        defaults = tuple(map(self.value, expr.args.defaults))
        keyed = zip(expr.args.kwonlyargs, expr.args.kw_defaults, strict=True)
        made = self._closure(code, defaults, {a.arg: self.value(d) for a, d in keyed if d})
        parameters = (*expr.args.posonlyargs, *expr.args.args)
        made.__annotations__ = {a.arg: self._named(t) for a in parameters if (t := a.annotation)}
        return made

    def _named(self, annotation: ast.expr) -> Any:
        """A type, if it is the name of one. Any other annotation stays text."""
        text = ast.unparse(annotation)
        named = read(self.cells[text]) if text in self.cells else self.namespace.get(text)
        return named if isinstance(named, type) or named is Nat else text

    def value_Closure(self, expr: Closure) -> FunctionType:
        defaults = self.value(expr.defaults), self.value(expr.keyword_defaults)
        return self._closure(expr.code, *defaults)

    def _closure(self, code: CodeType, defaults: Any, keyword_defaults: Any) -> FunctionType:
        cells = tuple(self.cells[name] for name in code.co_freevars)
        function = FunctionType(code, self.namespace, None, defaults or None, cells)
        function.__kwdefaults__ = keyword_defaults or None
        self.m.born(vars(function))
        return function


@cache
def _variables(expr: Comprehension) -> tuple[set[str], set[str]]:
    """Its own, and the others that it names."""
    targets = (part for loop in expr.generators for part in ast.walk(loop.target))
    own = {part.id for part in targets if isinstance(part, ast.Name)}
    return own, {part.id for part in ast.walk(expr) if isinstance(part, ast.Name)} - own


_METHODS: dict[type, Callable[[Evaluator, Any], Any]] = {
    getattr(ast, name.removeprefix("value_"), Closure): method
    for name, method in vars(Evaluator).items()
    if name.startswith("value_")
} | {Global: Evaluator.value_Name}
