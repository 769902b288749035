"""The syntax tree of the code that a function really has.

A file may have been edited since it was imported, so its text counts only if it compiles to that
very code. Otherwise, as at the prompt, the tree is rebuilt from the bytecode.
"""

import __future__

import ast
import dis
import linecache
import math
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from types import CodeType
from typing import Any, TypeAlias

from gamecert.follow.bytecode import decompile
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import Float

Definition: TypeAlias = ast.FunctionDef | ast.Lambda

_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
_LITERAL_ARITHMETIC = (ast.BinOp, ast.UnaryOp, ast.Constant, ast.operator, ast.unaryop)


@dataclass
class Syntax:
    body: list[ast.stmt]
    variables: list[str]  # the local ones
    definition: Definition | None = None
    defaults: dict[str, ast.expr] = field(default_factory=dict)  # those such as `1/3`


def syntax(code: CodeType, namespace: dict[str, Any] | None = None) -> Syntax:
    key = id(code)
    if key not in _known:
        _known[key] = code, _read(code, namespace)
    return _known[key][1]


_known: dict[int, tuple[CodeType, Syntax]] = {}


def code_of(definition: Definition, parent: CodeType) -> CodeType | None:
    """The code of a function that is defined inside another."""
    place = definition.lineno, definition.col_offset
    for code in nested(parent):
        if code is not parent and code.co_firstlineno == _first_line(definition):
            found = code.co_name == _name(definition) and syntax(code).definition
            if found and (found.lineno, found.col_offset) == place:
                return code
    return None


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _read(code: CodeType, namespace: dict[str, Any] | None) -> Syntax:
    variables = [*code.co_varnames, *code.co_cellvars]
    for _ in range(2):
        text = "".join(linecache.getlines(code.co_filename, namespace))
        if found := _definition(code, text):
            break
        linecache.checkcache(code.co_filename)
    else:
        body, temporaries = decompile(code)
        return Syntax(body, variables + temporaries)
    definition, owner = found
    _prepare(definition, owner, code.co_filename, text.encode().split(b"\n"))
    if isinstance(definition, ast.Lambda):
        body = [ast.copy_location(ast.Return(definition.body), definition.body)]
    else:
        body = definition.body
    # From Python 3.12 on, the code lists a comprehension's variables among the function's own.
    outer = (step.argval for step in dis.get_instructions(code) if "GLOBAL" in step.opname)
    inner = {*outer, *code.co_freevars}
    local = [name for name in dict.fromkeys(variables) if name not in inner]
    return Syntax(body, local, definition, _literal_defaults(definition.args))


@lru_cache(maxsize=16)
def _parsed(text: str, file: str) -> tuple[ast.Module, dict[int, list[tuple[Any, str, ast.stmt]]]]:
    """The tree, and by first line each function, with its class and its outermost statement."""
    functions: dict[int, list[tuple[Any, str, ast.stmt]]] = {}
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text, file)
    pending: list[tuple[ast.AST, str, ast.stmt]] = [(top, "", top) for top in tree.body]
    for part, owner, top in pending:
        if isinstance(part, Definition):
            functions.setdefault(_first_line(part), []).append((part, owner, top))
        inside = part.name if isinstance(part, ast.ClassDef) else owner
        pending += ((child, inside, top) for child in ast.iter_child_nodes(part))
    return tree, functions


@lru_cache(maxsize=16)
def _compiled(text: str, file: str, flags: int, statement: int | None) -> list[CodeType]:
    """A notebook compiles each statement of a cell alone, which gives slightly other code."""
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(text, file)
        tree.body = tree.body if statement is None else [tree.body[statement]]
        return list(nested(compile(tree, file, "exec", flags=flags, dont_inherit=True)))


def _definition(code: CodeType, text: str) -> tuple[Definition, str] | None:
    try:
        tree, functions = _parsed(text, code.co_filename)
        spans = [
            ((line, column), (last, end))
            for line, last, column, end in code.co_positions()
            if None not in (line, last, column, end) and (line, column) != (last, end)
        ]
        candidates = [
            entry
            for entry in functions.get(code.co_firstlineno, ())
            if _name(entry[0]) == code.co_name and _covers(entry[0], spans)
        ]
        if not candidates or (len(candidates) > 1 and not spans):
            return None
        definition, owner, top = max(candidates, key=lambda entry: entry[0].col_offset)
        flags = code.co_flags & _FLAGS | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        for statement in (None, tree.body.index(top)):
            compiled = _compiled(text, code.co_filename, flags, statement)
            if any(_is_same(code, other, definition) for other in compiled):
                return definition, owner
    except (SyntaxError, ValueError):
        pass
    return None


def _covers(definition: Definition, spans: list[Any]) -> bool:
    """One line may have several lambdas. Each instruction knows its place in the text."""
    if isinstance(definition, ast.FunctionDef):
        return True
    body = definition.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    whole = (definition.lineno, definition.col_offset), end
    inside = [start <= a and b <= end for a, b in spans if (a, b) != whole]
    return bool(inside) and all(inside)


def _is_same(live: CodeType, compiled: CodeType, definition: Definition) -> bool:
    if (live.co_name, live.co_firstlineno) != (compiled.co_name, compiled.co_firstlineno):
        return False
    if not any("@pytest_ar" in code.co_names for code in nested(live)):
        return live == compiled
    # pytest has rewritten its assertions, which adds to their lines and leaves the others.
    asserts = [part for part in ast.walk(definition) if isinstance(part, ast.Assert)]
    first = {n: a.lineno for a in asserts for n in range(a.lineno, (a.end_lineno or 0) + 1)}
    old, new = _words(live, first), _words(compiled, first)
    return all(
        old[line].keys() >= new[line].keys()
        if line in first
        else list(old[line]) == list(new[line])
        for line in old.keys() | new.keys()
    )


def _words(code: CodeType, first: dict[int, int]) -> dict[Any, dict[object, None]]:
    """The operators, names and numbers of each line, in order."""
    words: dict[Any, dict[object, None]] = defaultdict(dict)
    for step in (step for one in nested(code) for step in dis.get_instructions(one)):
        line = step.positions.lineno if step.positions else None
        found: Any = ()
        if step.opname in ("BINARY_OP", "COMPARE_OP"):
            found = [step.argrepr.removeprefix("bool(").removesuffix(")")]
        elif step.opname.startswith(("LOAD_", "RETURN_CONST")):
            found = step.argval if isinstance(step.argval, tuple) else [step.argval]
        plain = (word for word in found if isinstance(word, int | float | str))
        if line and line != code.co_firstlineno:
            words[first.get(line, line)].update(dict.fromkeys(plain))
    return words


def _name(definition: Definition) -> str:
    return getattr(definition, "name", "<lambda>")


def _first_line(definition: Definition) -> int:
    return min(part.lineno for part in (definition, *getattr(definition, "decorator_list", ())))


def _prepare(definition: Definition, owner: str, file: str, lines: list[bytes]) -> None:
    """Give each decimal the value that it spells, and each private name its class."""
    for part in ast.walk(definition):
        if isinstance(part, ast.Constant) and type(part.value) is float:
            text = lines[part.lineno - 1][part.col_offset : part.end_col_offset].decode()
            if (spelt := _spelt(text, part.value)) is None:
                cause = f"{text} is beyond a float's range; write a Fraction, or math.inf"
                raise CannotFollow(cause).at((file, part.lineno))
            part.value = Float.of(spelt)
        elif owner and isinstance(part, ast.Name | ast.Attribute):
            key = "id" if isinstance(part, ast.Name) else "attr"
            name = getattr(part, key)
            if name.startswith("__") and not name.endswith("__"):
                setattr(part, key, f"_{owner.lstrip('_')}{name}")


def _spelt(text: str, value: float) -> Fraction | None:
    try:  # Before Python 3.12, a place inside an f-string may be wrong.
        decimal = Decimal(text if float(text) == value else repr(value))
    except (ArithmeticError, ValueError):
        decimal = Decimal(repr(value))
    return None if math.isinf(value) or (decimal and not value) else Fraction(decimal or 0)


def _literal_defaults(arguments: ast.arguments) -> dict[str, ast.expr]:
    positional = [*arguments.posonlyargs, *arguments.args]
    pairs = [
        *zip(reversed(positional), reversed(arguments.defaults), strict=False),
        *zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True),
    ]
    return {
        parameter.arg: default
        for parameter, default in pairs
        if default and all(isinstance(part, _LITERAL_ARITHMETIC) for part in ast.walk(default))
    }
