"""Which route a call takes: a model, the interpreter, or native code on known values."""

import inspect
import math
import sys
import warnings
from collections.abc import Callable, Sequence
from enum import EnumType
from functools import cache, partial
from importlib import import_module
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, MethodWrapperType
from typing import Any, NoReturn

from gamecert.core.exact import excerpt
from gamecert.follow import native, objects, spans
from gamecert.follow.caching import call_cached
from gamecert.follow.enclosure import enclose
from gamecert.follow.evaluator import Evaluator
from gamecert.follow.interpreter import Frame
from gamecert.follow.iteration import Body, Lazy
from gamecert.follow.library import recursion
from gamecert.follow.machine import MODELS, SPAN_MODELS, Machine
from gamecert.follow.obligations import now
from gamecert.follow.packages import LIBRARIES, is_library, module_of, name_of
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.rehearsal import is_rehearsed, rehearse
from gamecert.follow.scalars import concretely
from gamecert.follow.snapshot import CACHED
from gamecert.follow.source import syntax
from gamecert.follow.subclasses import refuse_overrides
from gamecert.follow.term import is_number, mentioned, term_expr
from gamecert.follow.values import ABSENT, Choice, Spanned, has_span, is_finite

MAX_DEPTH = 1000

_STARRED = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_TAKE_KEYWORDS = (
    "max min zip dict dict.update str.format collections.deque itertools.product itertools.repeat "
    "itertools.zip_longest functools.partial types.SimpleNamespace warnings.warn str int"
).split()
_TELL_TYPES = frozenset("isinstance type str repr format __mod__ array asarray full".split())
_NUMPY_ERRORS = "IndexError LinAlgError ValueError ZeroDivisionError".split()  # that models raise
_MODULES = (
    "builtin texts sequences spanned mappings sets iterators iterator_tools ordering sorting "
    "mathematics standard"
).split()
_NUMPY_MODULES = [
    f"numpy_{name}" for name in "creation elementwise reductions algebra methods".split()
]


class Interpreter(Machine):
    def __init__(self) -> None:
        super().__init__()
        self._in_numpy = False  # whether one of its models is running, inside `try`
        self.load_models()

    def load_models(self) -> None:
        settings = sys.modules["numpy"].geterr() if "numpy" in sys.modules else {}
        self.alarms = [kind for action, _, kind, *_ in warnings.filters if action == "error"]
        if "raise" in (settings.get("divide"), settings.get("invalid")):
            self.alarms.append(FloatingPointError)
        for module in (*_MODULES, *(_NUMPY_MODULES if "numpy" in sys.modules else ())):
            import_module(f"gamecert.follow.library.{module}")

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        kind: Any = type(function)
        if kind is MethodType:
            return self.call(function.__func__, function.__self__, *arguments, **keywords)
        if kind is Choice:
            return self.split(function, lambda one: self.call(one, *arguments, **keywords))
        if type(kind.__hash__) is not FunctionType and kind.__hash__:
            if function in SPAN_MODELS and any(map(_may_have_span, arguments)):
                return self._split(arguments, lambda given: self._model(function, given, keywords))
            if function in MODELS:
                return self._model(function, arguments, keywords)
        if not callable(function):
            self.throw(TypeError(f"{excerpt(function)} is not callable"))
        if kind is FunctionType and not _is_opaque(function):
            return self._function(function, arguments, keywords)
        if kind is FunctionType:
            native.refuse_if_unrepeatable(function)
            return self._split(
                arguments, lambda given: native.call(self, function, given, keywords)
            )
        if kind is CACHED:
            return call_cached(self, function, arguments, keywords)
        if kind is partial:
            given, named = (*function.args, *arguments), function.keywords | keywords
            return self.call(function.func, *given, **named)
        if kind is staticmethod:
            return self.call(function.__func__, *arguments, **keywords)
        if kind in (BuiltinFunctionType, MethodWrapperType):  # a method, such as `[].append`
            owner = function.__self__
            method = objects.lookup(type(owner), function.__name__)
            if hasattr(method, "__objclass__") and not isinstance(owner, type):
                return self.call(method, owner, *arguments, **keywords)
        native.refuse_if_unrepeatable(function)
        method = objects.lookup(kind, "__call__")
        if isinstance(function, type) and method is vars(type)["__call__"]:
            if issubclass(function, BaseException) or not native.is_native(function):
                return self._instance(function, arguments, keywords)
        elif method in MODELS or (type(method) is FunctionType and not native.is_native(kind)):
            return objects.call_method(self, method, function, *arguments, **keywords)
        if isinstance(function, EnumType) and len(arguments) == 1:
            return concretely(
                self, arguments[0], lambda v: native.call(self, function, [v], keywords)
            )
        if not native.is_native(function) and not isinstance(function, EnumType):
            raise CannotFollow(f"{name_of(function)} cannot be followed")
        return self._split(arguments, lambda given: native.call(self, function, given, keywords))

    def _split(self, arguments: Sequence[Any], then: Any) -> Any:
        for position, argument in enumerate(arguments):
            if type(argument) is Choice:
                before, after = arguments[:position], arguments[position + 1 :]
                return self.split(argument, lambda one: self._split([*before, one, *after], then))  # noqa: B023
        return then(arguments)

    def _model(self, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        kind: Any
        for kind in map(type, arguments):
            refuse_overrides(kind)
        if self.alarms or self.tries:
            if is_numpy := module_of(function).startswith("numpy"):
                self.require_quiet_numpy()
            self.may_warn += is_numpy or function is warnings.warn
        model = MODELS.get(function)
        self.type_tests += getattr(function, "__name__", "") in _TELL_TYPES
        if function in SPAN_MODELS and any(map(has_span, arguments)):
            model = SPAN_MODELS[function]
        elif arguments and type(arguments[0]) is Spanned and hasattr(function, "__objclass__"):
            model = (
                model if arguments[0].types else None
            )  # An array's methods call NumPy's functions.
        if model is None:
            return spans.refuse(name_of(function))
        if arguments and type(arguments[0]) is Choice and hasattr(function, "__objclass__"):
            owner, *others = arguments
            owner = objects.coalesced(self, owner) if hasattr(model, "only_reads") else owner
            return self.split(owner, lambda one: self._model(function, [one, *others], keywords))
        try:
            if not _takes(function, len(arguments), *keywords) or _is_foreign(function, arguments):
                raise TypeError
            if not is_rehearsed(function):
                return model(self, *arguments, **keywords)
            return self._rehearsed(function, model, arguments, keywords)
        except (AttributeError, IndexError, TypeError, ValueError) as error:  # the model's own
            inner = error.__traceback__ and error.__traceback__.tb_next
            if (inner and _is_ours(function)) or type(error).__module__ != "builtins":
                raise
            name = name_of(function)
            raise CannotFollow(f"{name} cannot be followed with these arguments") from error

    def _rehearsed(self, function: Any, model: Any, arguments: Any, keywords: Any) -> Any:
        """A handler would see which error the model raises, so then the rehearsal comes first."""
        if not self.handlers:
            result = model(self, *arguments, **keywords)
            rehearse(self, function, arguments, keywords)
            return result
        rehearse(self, function, arguments, keywords)
        outer = self._in_numpy
        self._in_numpy |= module_of(function).startswith("numpy")
        try:
            return model(self, *arguments, **keywords)
        finally:
            self._in_numpy = outer

    def throw(self, error: BaseException) -> NoReturn:
        if self._in_numpy and type(error).__name__ not in _NUMPY_ERRORS:
            raise CannotFollow(f"NumPy need not raise this error, which may be caught: {error}")
        super().throw(error)

    def _instance(self, kind: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        new = objects.lookup(kind, "__new__")
        if type(new) is staticmethod or new in MODELS:
            made = self.call(new, kind, *arguments, **keywords)
        elif issubclass(kind, BaseException):
            made = self.born(self.natively(new, kind, *arguments))
            self.born(vars(made))
        else:
            return native.call(self, kind, arguments, keywords)

        def initialised(one: Any) -> Any:
            start = objects.lookup(type(one), "__init__")
            if start is object.__init__ and new is object.__new__ and (arguments or keywords):
                self.throw(TypeError(f"{kind.__name__}() takes no arguments"))
            inherited = isinstance(one, BaseException) and type(start) is not FunctionType
            if isinstance(one, kind) and start is not object.__init__ and not inherited:
                objects.call_method(self, start, one, *arguments, **keywords)
            return one

        return self.split(made, initialised)

    def _function(self, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        self.step()
        if self.depth >= MAX_DEPTH:
            raise CannotFollow(f"calls nest over {MAX_DEPTH} deep: is a recursion unbounded?")
        start, births, oldest = now(), self.births, self.oldest_change
        self.oldest_change = math.inf
        self.depth += 1
        try:
            result = self._interpret(function, arguments, keywords)
        finally:
            self.depth -= 1
            changed, self.oldest_change = self.oldest_change, min(oldest, self.oldest_change)
        if (owed := self.path.obligations) and not _is_ours(function):
            number = getattr(result, "expr", None) if is_number(result) else None
            given = mentioned([arguments, keywords])
            owed.returned(number if changed >= births else None, given, start, births)
            owed.keep(start, changed)
        return result

    def _interpret(self, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        code = function.__code__
        if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
            raise CannotFollow("`async` cannot be followed")
        tree = syntax(code, function.__globals__)
        given = self._bind(function, arguments, keywords)

        def start(consumer: Body | None, given: dict[str, Any] = given) -> Any:
            cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
            for name in tree.variables:
                cells[name] = self.born(CellType(given[name]) if name in given else CellType())
            tests = len(self.tests)
            result = Frame(self, function, cells, consumer).run(tree.body)
            if tests == len(self.tests) and not code.co_cellvars and not consumer:
                self.forget(cells[name] for name in tree.variables)
            return result

        if code.co_flags & inspect.CO_GENERATOR:
            run = start if _is_ours(function) else partial(self._generate, start)
            return Lazy(self, run, function, *given.values())
        return recursion.call(self, function, given, lambda values: start(None, values))

    def _generate(self, start: Callable[[Body], Any], consumer: Body) -> None:
        """What a user's generator yields later depends on all that it has computed so far."""
        outside = partial(self.setting, "generator", self.generator, consumer)
        self.setting("generator", object(), start, outside)

    def _bind(
        self, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]
    ) -> dict[str, Any]:
        code = function.__code__
        count, named = code.co_argcount, code.co_argcount + code.co_kwonlyargcount
        names, extra = code.co_varnames[:named], iter(code.co_varnames[named:])
        given, spare = dict(zip(names[:count], arguments, strict=False)), {}
        if len(arguments) == named == count and not keywords and not code.co_flags & _STARRED:
            return given
        wrong = False
        if code.co_flags & inspect.CO_VARARGS:
            given[next(extra)] = tuple(arguments[count:])
        else:
            wrong = len(arguments) > count
        for name, value in keywords.items():
            if name in names[code.co_posonlyargcount :]:
                wrong |= name in given
                given[name] = value
            else:
                spare[name] = value
        if code.co_flags & inspect.CO_VARKEYWORDS:
            given[next(extra)] = self.born(spare)
        else:
            wrong |= bool(spare)
        for name in names:
            if name not in given:
                given[name] = self.default(function, name)
                wrong |= given[name] is ABSENT
        if wrong and (_is_ours(function) or self.handlers):  # A handler would hide a slip of ours.
            raise CannotFollow("this call cannot be followed with these arguments")
        if wrong:
            self.throw(TypeError(f"{function.__qualname__}() does not take these arguments"))
        return given

    def default(self, function: Any, name: str) -> Any:
        """A default such as `1/3` means what it spells, though Python has rounded it."""
        code = function.__code__
        last = reversed(code.co_varnames[: code.co_argcount])
        defaults = dict(zip(last, reversed(function.__defaults__ or ()), strict=False))
        value = (defaults | (function.__kwdefaults__ or {})).get(name, ABSENT)
        if type(value) is float and (spelt := syntax(code).defaults.get(name)):
            exact = Evaluator(self, function, {}).value(spelt)
            bounds = enclose(term_expr(exact)) if is_finite(exact) else None
            # The code does not hold its defaults, so the file may have been edited here.
            if bounds and math.isclose(bounds[0], value, rel_tol=1e-14):
                return exact
        return value


@cache
def _takes(function: Any, count: int, /, *keywords: str) -> bool:
    """Whether the function itself accepts such a call. Its model may accept more."""
    try:
        inspect.signature(function).bind(*range(count), **dict.fromkeys(keywords))
    except TypeError:
        return not callable(function)  # a field, such as an array's `T`
    except ValueError:  # It has no signature.
        numpy = module_of(function) == "numpy"
        return not keywords or numpy or name_of(function) in _TAKE_KEYWORDS
    return True


def _is_foreign(method: Any, arguments: Sequence[Any]) -> bool:
    """Whether a method of a built-in type is called on something else."""
    kind = getattr(method, "__objclass__", None)
    return bool(kind and arguments and not isinstance(arguments[0], (kind, Spanned)))


def _is_ours(function: Any) -> bool:
    return module_of(function).startswith("gamecert.")


def _may_have_span(value: Any) -> bool:
    if type(value) is Choice:
        return any(_may_have_span(one) for _, one in value.options)
    return has_span(value)


def _is_opaque(function: FunctionType) -> bool:
    """A library's own code, which runs natively. Our models and helpers are interpreted."""
    return _is_opaque_module(
        str(function.__globals__.get("__name__")), function.__code__.co_filename
    )


@cache
def _is_opaque_module(name: str, file: str) -> bool:
    if name.startswith(("gamecert.follow.library.", "typing")):
        return False
    opaque = name.partition(".")[0] in native.PURE | LIBRARIES | native.UNREPEATABLE
    return opaque and is_library({"__name__": name, "__file__": file})
