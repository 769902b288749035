"""A syntax tree for a function without source: one typed at the prompt, or a dataclass's method.

Each instruction becomes an assignment to a new variable, and each arm of a test gets its own copy
of what follows. An instruction that is not listed here is refused.
"""

import ast
import dis
import math
import sys
from fractions import Fraction
from types import CodeType
from typing import Any

from gamecert.follow.library.protocols import add_keywords
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import Float

_MAX_INSTRUCTIONS = 200_000
_NULL, _UNSET, _LOOP = (ast.Constant(...) for _ in range(3))  # what is on the stack but no value
_VERSION = sys.version_info[:2]
_OPERATORS: dict[str, Any] = {
    "+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.Div, "//": ast.FloorDiv, "%": ast.Mod,
    "**": ast.Pow, "@": ast.MatMult, "&": ast.BitAnd, "|": ast.BitOr, "^": ast.BitXor,
    "<<": ast.LShift, ">>": ast.RShift, "<": ast.Lt, "<=": ast.LtE, "==": ast.Eq, "!=": ast.NotEq,
    ">": ast.Gt, ">=": ast.GtE, "UNARY_NEGATIVE": ast.USub, "UNARY_POSITIVE": ast.UAdd,
    "INTRINSIC_UNARY_POSITIVE": ast.UAdd, "UNARY_NOT": ast.Not, "UNARY_INVERT": ast.Invert,
}  # fmt: skip
_NOTHING = {
    "RESUME", "NOP", "PRECALL", "EXTENDED_ARG", "COPY_FREE_VARS", "GET_YIELD_FROM_ITER",
    "NOT_TAKEN",
}  # fmt: skip
_FIELDS = {1: "__defaults__", 2: "__kwdefaults__", 4: "__annotations__", 16: "__annotate__"}
_ADDERS: dict[str, Any] = {
    "LIST_APPEND": list.append, "LIST_EXTEND": list.extend, "SET_ADD": set.add,
    "SET_UPDATE": set.update, "DICT_UPDATE": dict.update, "DICT_MERGE": add_keywords,
}  # fmt: skip


class Closure(ast.expr):
    """A function of this code, over the variables of the frame that makes it."""

    code: CodeType
    defaults: ast.expr
    keyword_defaults: ast.expr


class Global(ast.Name):
    """A global, though a comprehension in the same function may have a variable of its name."""


class Repeat(ast.stmt):
    """`continue`, for the loop that has this many others around it."""

    level: int


def decompile(code: CodeType) -> tuple[list[ast.stmt], list[str]]:
    """The body, and the variables that it adds."""
    reader = _Reader(code)
    body = reader.block(0, [], (), {})
    return body, reader.temporaries


def _constant(value: Any) -> Any:
    """The compiler has worked out `5/3` already. No other short fraction rounds to that float."""
    if type(value) is tuple:
        return tuple(map(_constant, value))
    if type(value) is float and math.isfinite(value) and abs(value) < 10**6:
        short = Fraction(value).limit_denominator(10**4)
        return Float.of(short) if float(short) == value else value
    return value


def _known(value: Any) -> ast.Constant:
    return ast.Constant(_constant(value))


def _name(name: str, context: type[ast.expr_context] = ast.Load) -> ast.Name:
    return ast.Name(name, context())


def _call(function: Any, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Constant(function), list(arguments), [])


class _Reader:
    def __init__(self, code: CodeType) -> None:
        self.code, self.instructions = code, list(dis.get_instructions(code))
        self.at = {step.offset: number for number, step in enumerate(self.instructions)}
        self.temporaries: list[str] = []
        self.read = 0
        backward = (s for s in self.instructions if s.opcode in dis.hasjrel and s.argval < s.offset)
        self.heads = {self._target(step) for step in backward}
        if any(step.opname == "PUSH_EXC_INFO" for step in self.instructions):
            raise self._refusal("`try` or `with`")

    def _refusal(self, what: str) -> CannotFollow:
        place = self.code.co_filename, self.code.co_firstlineno
        message = f"{what} is followed only in a function whose source is in a file or a notebook"
        return CannotFollow(message).at(place)

    def _target(self, step: dis.Instruction) -> int:
        number = self.at[step.argval]
        while self.instructions[number].opname == "EXTENDED_ARG":
            number += 1
        return number

    def block(
        self, number: int, stack: list[Any], loops: tuple[int, ...], known: dict[str, str]
    ) -> list[ast.stmt]:
        """From this instruction to the end of the function, or to the next turn of a loop."""
        body: list[ast.stmt] = []
        stack, known, names = list(stack), dict(known), ()
        line = self.code.co_firstlineno

        def emit(statement: ast.stmt) -> list[ast.stmt]:
            for part in ast.walk(statement):
                vars(part).setdefault("lineno", line)
            body.append(statement)
            return body

        def new(context: type[ast.expr_context] = ast.Store) -> ast.Name:
            self.temporaries.append(f"${len(self.temporaries)}")
            return _name(self.temporaries[-1], context)

        def push(value: ast.expr) -> None:
            emit(ast.Assign([target := new()], value))
            stack.append(_name(target.id))

        def pop(count: int) -> list[Any]:
            return [stack.pop() for _ in range(count)][::-1]

        def rest(start: int, now: list[Any], inside: tuple[int, ...] = loops) -> list[ast.stmt]:
            return self.block(start, now, inside, known)

        while True:
            step, here, number = self.instructions[number], number, number + 1
            name, value, count = step.opname, step.argval, step.arg or 0
            line = (step.positions and step.positions.lineno) or line
            self.read += 1
            if self.read > _MAX_INSTRUCTIONS:
                raise self._refusal("code with so many tests")
            if here in loops:
                (again := Repeat()).level = loops.index(here)
                return emit(again)
            if name == "FOR_ITER":
                member, inner = new(), [*stack[:-1], _LOOP]
                turn = rest(number, [*inner, _name(member.id)], (*loops, here))
                emit(ast.For(member, stack.pop(), turn, []))
                number = self._target(step) + (_VERSION >= (3, 12)) + (_VERSION >= (3, 13))
                if (
                    _VERSION >= (3, 12)
                    and self.instructions[self._target(step)].opname != "END_FOR"
                ):
                    raise self._refusal("this loop")
            elif here in self.heads and -here not in loops and not stack:
                return emit(ast.While(ast.Constant(True), self._turn(here, loops, known), []))
            elif name in _NOTHING or (name == "MAKE_CELL" and not loops):
                pass
            elif name in ("RETURN_VALUE", "RETURN_CONST"):
                result = stack.pop() if name == "RETURN_VALUE" else _known(value)
                return emit(ast.Return(result))
            elif name == "RAISE_VARARGS" and count:
                return emit(ast.Raise(pop(count)[0], None))
            elif name in ("JUMP_FORWARD", "JUMP_BACKWARD"):
                number = self._target(step)
                if -number in loops and number:
                    (again := Repeat()).level = loops.index(-number)
                    return emit(again)
            elif "JUMP" in name and "_IF_" in name:
                test = stack.pop()
                kept = [*stack, test] if name.endswith("OR_POP") else stack
                if "NONE" in name:
                    test = ast.Compare(test, [ast.Is()], [ast.Constant(None)])
                target = self._target(step)
                if -target in loops and target:
                    (again := Repeat()).level = loops.index(-target)
                    jump: list[ast.stmt] = [again]
                else:
                    jump = rest(target, kept)
                arms = [jump, rest(number, stack)]
                return emit(ast.If(test, *arms[:: -1 if "FALSE" in name or "NOT" in name else 1]))
            elif name == "LOAD_FAST_AND_CLEAR":
                # A comprehension's variable gets a name of its own until the old value is back.
                if self._is_cell(value) or value in known:
                    raise self._refusal("this comprehension")
                known[value] = new().id
                stack.append(_UNSET)
            elif name.startswith(("LOAD_FAST", "STORE_FAST", "LOAD_DEREF", "STORE_DEREF")):
                actions = [word for word in name.split("_") if word in ("LOAD", "STORE")]
                variables = value if isinstance(value, tuple) else (value,)
                for action, variable in zip(actions, variables, strict=True):
                    if (
                        action == "LOAD"
                        and name.startswith("LOAD_FAST")
                        and self._is_cell(variable)
                    ):
                        stack.append(_NULL)  # From Python 3.13 on, this loads the cell itself.
                    elif action == "LOAD":
                        push(_name(known.get(variable, variable)))
                    elif (stored := stack.pop()) is _UNSET:
                        del known[variable]
                    else:
                        emit(ast.Assign([_name(known.get(variable, variable), ast.Store)], stored))
            elif name == "KW_NAMES":
                names = self.code.co_consts[count]
            elif name in ("CALL", "CALL_KW"):
                names = stack.pop().value if name == "CALL_KW" else names
                arguments = pop(count)
                function, *first = (one for one in pop(2) if one is not _NULL)
                plain = len(arguments) - len(names)
                keywords = list(map(ast.keyword, names, arguments[plain:]))
                push(ast.Call(function, first + arguments[:plain], keywords))
                names = ()
            elif not self._simple(step, stack, push, pop, emit, new):
                raise self._refusal(f"the instruction {name}")

    def _turn(self, head: int, loops: tuple[int, ...], known: dict[str, str]) -> list[ast.stmt]:
        """A `while` loop's head is listed as its negative, since the turn starts there too."""
        return self.block(head, [], (*loops, -head), known)

    def _is_cell(self, variable: str) -> bool:
        return variable in self.code.co_cellvars or variable in self.code.co_freevars

    def _simple(
        self, step: dis.Instruction, stack: list[Any], push: Any, pop: Any, emit: Any, new: Any
    ) -> bool:
        """Translate an instruction that neither jumps nor calls, if it is one of these."""
        name, value, count, sign = step.opname, step.argval, step.arg or 0, step.argrepr
        match name:
            case "LOAD_CONST" | "LOAD_SMALL_INT":
                stack.append(_known(value))
            case "LOAD_ASSERTION_ERROR":
                stack.append(_known(AssertionError))
            case "LOAD_COMMON_CONSTANT" if count < 5:
                stack.append(_known((AssertionError, NotImplementedError, tuple, all, any)[count]))
            case "LOAD_GLOBAL":
                stack += [_NULL] * (count & 1 and _VERSION < (3, 13))
                push(Global(value, ast.Load()))
                stack += [_NULL] * (count & 1 and _VERSION >= (3, 13))
            case "LOAD_ATTR" | "LOAD_METHOD":
                push(ast.Attribute(stack.pop(), value, ast.Load()))
                stack += [_NULL] * (name == "LOAD_METHOD" or (_VERSION > (3, 11) and count & 1))
            case "STORE_ATTR":
                emit(ast.Assign([ast.Attribute(stack.pop(), value, ast.Store())], stack.pop()))
            case "PUSH_NULL" | "LOAD_CLOSURE" | "RETURN_GENERATOR":
                stack.append(_NULL)
            case "POP_TOP" | "POP_ITER":
                stack.pop()
            case "COPY":
                stack.append(stack[-count])
            case "SWAP":
                stack[-1], stack[-count] = stack[-count], stack[-1]
            case "BINARY_SUBSCR" | "BINARY_OP" if name != "BINARY_OP" or sign == "[]":
                members, key = pop(2)
                push(ast.Subscript(members, key, ast.Load()))
            case "BINARY_OP" if sign.endswith("="):
                left, right = pop(2)
                push(left)
                emit(ast.AugAssign(_name(stack[-1].id, ast.Store), _OPERATORS[sign[:-1]](), right))
            case "BINARY_OP":
                left, right = pop(2)
                push(ast.BinOp(left, _OPERATORS[sign](), right))
            case "COMPARE_OP" | "IS_OP" | "CONTAINS_OP":
                tests = {"IS_OP": (ast.Is, ast.IsNot), "CONTAINS_OP": (ast.In, ast.NotIn)}
                left, right = pop(2)
                relation = tests[name][count] if name in tests else _OPERATORS[value]
                push(ast.Compare(left, [relation()], [right]))
                if sign.startswith("bool("):
                    push(_call(bool, stack.pop()))
            case "TO_BOOL" | "GET_ITER" | "LIST_TO_TUPLE":
                push(_call({"TO_BOOL": bool, "GET_ITER": iter}.get(name, tuple), stack.pop()))
            case "CALL_INTRINSIC_1" if sign == "INTRINSIC_LIST_TO_TUPLE":
                push(_call(tuple, stack.pop()))
            case _ if name in _OPERATORS or (name == "CALL_INTRINSIC_1" and sign in _OPERATORS):
                push(ast.UnaryOp(_OPERATORS[name if name in _OPERATORS else sign](), stack.pop()))
            case "BINARY_SLICE":
                members, *ends = pop(3)
                push(ast.Subscript(members, _call(slice, *ends), ast.Load()))
            case "STORE_SUBSCR" | "STORE_SLICE":
                key = stack.pop() if name == "STORE_SUBSCR" else _call(slice, *pop(2))
                stored, members = pop(2)
                emit(ast.Assign([ast.Subscript(members, key, ast.Store())], stored))
            case "BUILD_TUPLE" | "BUILD_LIST" | "BUILD_SET":
                members = pop(count)
                display = {"BUILD_TUPLE": ast.Tuple, "BUILD_LIST": ast.List}.get(name, ast.Set)
                stack.append(_NULL) if _NULL in members else push(display(members))
            case "BUILD_SLICE":
                push(_call(slice, *pop(count)))
            case "BUILD_MAP":
                members = pop(2 * count)
                push(ast.Dict(members[::2], members[1::2]))
            case "BUILD_CONST_KEY_MAP":
                keys = [ast.Constant(key) for key in stack.pop().value]
                push(ast.Dict([*keys], pop(count)))
            case "MAP_ADD":
                members = pop(2)
                emit(ast.Expr(_call(dict.__setitem__, stack[-count], *members)))
            case _ if name in _ADDERS:
                member = stack.pop()
                emit(ast.Expr(_call(_ADDERS[name], stack[-count], member)))
            case "DELETE_SUBSCR":
                members, key = pop(2)
                emit(ast.Delete([ast.Subscript(members, key, ast.Del())]))
            case "UNPACK_SEQUENCE" | "UNPACK_EX":
                after, star = divmod(count, 256) if name == "UNPACK_EX" else (count, -1)
                targets = [new() for _ in range(star + 1 + after)]
                parts = [ast.Starred(one) if k == star else one for k, one in enumerate(targets)]
                emit(ast.Assign([ast.Tuple(parts, ast.Store())], stack.pop()))
                stack += [_name(target.id) for target in reversed(targets)]
            case "CALL_FUNCTION_EX":
                named = pop(1) if count & 1 or _VERSION >= (3, 14) else []
                *callee, arguments = pop(3)
                [function] = (one for one in callee if one is not _NULL)
                keywords = [ast.keyword(None, one) for one in named if one is not _NULL]
                push(ast.Call(function, [ast.Starred(arguments, ast.Load())], keywords))
            case "MAKE_FUNCTION":
                (made := Closure()).code = stack.pop().value
                extras = {flag: stack.pop() for flag in (8, 4, 2, 1) if count & flag}
                made.defaults, made.keyword_defaults = (
                    extras.get(flag, ast.Constant(None)) for flag in (1, 2)
                )
                push(made)
                if 4 in extras:
                    emit(ast.Expr(_call(complete, stack[-1], _known(_FIELDS[4]), extras[4])))
            case "SET_FUNCTION_ATTRIBUTE":
                part, function = pop(2)
                if count in _FIELDS:
                    emit(ast.Expr(_call(complete, function, _known(_FIELDS[count]), part)))
                stack.append(function)
            case "YIELD_VALUE":
                push(ast.Yield(stack.pop()))
            case "FORMAT_VALUE" | "FORMAT_SIMPLE" | "FORMAT_WITH_SPEC" if not count & 3:
                specified = count & 4 or name == "FORMAT_WITH_SPEC"
                push(_call(format, *pop(2 if specified else 1)))
            case "BUILD_STRING":
                push(ast.JoinedStr(pop(count)))
            case _:
                return False
        return True


@primitive(complete := object())
def _complete(m: Machine, function: Any, field: str, value: Any) -> None:
    """Set the defaults of a new function, or the annotations that give a quantifier its range."""
    if field == "__annotations__":
        value = dict(zip(value[::2], value[1::2], strict=True))
    setattr(function, field, value)
