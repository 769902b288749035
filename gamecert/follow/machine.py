"""The state of one run of the interpreter, and the table of what library functions mean."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import Any, TypeVar

from gamecert.follow.packages import is_own_function
from gamecert.follow.paths import Paths
from gamecert.follow.reachable import reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import Symbolic, is_number
from gamecert.follow.values import Choice, Unknown

F = TypeVar("F", bound=Callable[..., Any])

MAX_STEPS = 2_000_000
"""Calls, and turns of loops."""


class Machine(Paths, ABC):
    def __init__(self) -> None:
        super().__init__()
        self.steps = self.depth = 0
        self.integrals = 0  # how many are being built
        self.stating: set[CodeType] = set()  # the claim's own code, in which `&` is a connective
        self.recursions: dict[Any, Any] = {}
        self.prefix = "_r"  # of their names
        self.transposed = False  # whether some array has not been in C's order
        self.clamps = False  # whether it was not plain that some slice lies inside its list
        self.recurring: dict[Any, Any] = {}  # what the calls that a function makes of itself mean
        self.rounded = False  # whether floats would round where a known number was worked out
        self.call_start = 0, 0  # `now()` and `births`, before the latest call's arguments
        self.unset_reads = 0  # how often a variable was read that may have no value
        self.type_tests = 0  # how often the code did what may tell 1 from 1.0 or True
        self.tables: dict[int, tuple[int, Any]] = {}  # each set's `Table`, and the set
        self.takes_fractions = False  # whether a variable is one, so that 1/0 raises in NumPy too
        self.tries = 0  # how many are open, also outside a symbolic loop
        self.may_warn = 0  # how often the code in them used NumPy, or `warnings.warn`
        self.alarms: list[Any] = []  # what is raised by settings that turn warnings into errors
        self.caches: dict[int, Any] = {}

    @abstractmethod
    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        """What calling it gives on the current path."""

    @abstractmethod
    def load_models(self) -> None:
        """NumPy's are loaded only once the code has imported it."""

    def step(self) -> None:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise CannotFollow(f"the code takes over {MAX_STEPS:,} steps: is a loop unbounded?")

    @contextmanager
    def unchanging(self, cause: str) -> Iterator[None]:
        """The code is refused, for this cause, if it changes what was there before it."""
        births, oldest, self.oldest_change = self.births, self.oldest_change, math.inf
        try:
            yield
        finally:
            changed, self.oldest_change = self.oldest_change, min(oldest, self.oldest_change)
        if changed < births:
            raise CannotFollow(cause)

    def require_quiet_numpy(self) -> None:
        if FloatingPointError in self.alarms:
            raise CannotFollow("np.seterr is followed for 'ignore' and 'warn' alone")

    def natively(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        """Run what cannot look inside a symbolic value. An error is the code's own."""
        if any(map(_has_own_index, arguments)):
            raise CannotFollow("an `__index__` of yours cannot depend on the variables; use an int")
        try:
            return function(*arguments, **keywords)
        except (CannotFollow, RecursionError, MemoryError):
            raise
        except Exception as error:
            given = (*arguments, *keywords.values())
            if any(map(_may_mislead, given)) or any(map(_has_array, given[1:])):
                raise CannotFollow("this argument cannot depend on the variables") from None
            self.throw(error.with_traceback(None))


def _has_own_index(value: Any) -> bool:
    """Whether native code may call the user's `__index__` on stand-ins."""
    if type(value) in (tuple, slice):
        parts = value if type(value) is tuple else (value.start, value.stop, value.step)
        return any(map(_has_own_index, parts))
    if not is_own_function(getattr(type(value), "__index__", None)):
        return False
    return any(isinstance(one, Symbolic | Unknown) for one, _ in reachable([value]))


def _may_mislead(value: Any) -> bool:
    """Whether native code may have failed on it only because it depends on the variables."""
    index = getattr(type(value), "__index__", None)
    stands_in = type(value) is Choice or hasattr(type(value), "stands_for")
    return stands_in or (hasattr(index, "__code__") and not is_number(value))


def _has_array(value: Any) -> bool:
    """To NumPy, one of the interpreter's is an array of objects."""
    parts = (value.start, value.stop, value.step) if type(value) is slice else value
    return any(map(_has_array, parts)) if type(parts) in (list, tuple) else _may_mislead(value)


MODELS: dict[Any, Callable[..., Any]] = {}
"""For a library's function, one that takes the machine and then the same arguments."""


SPAN_MODELS: dict[Any, Callable[..., Any]] = {}
"""The same, for a call that is given a sequence of symbolic length."""


def primitive(*functions: Any, spans: bool = False) -> Callable[[F], F]:
    """The decorated function gives the meaning of these. It runs natively, on the machine."""

    def register(model: F) -> F:
        (SPAN_MODELS if spans else MODELS).update(dict.fromkeys(functions, model))
        return model

    return register


def equivalent(*functions: Any, spans: bool = False) -> Callable[[F], F]:
    """The decorated function is plain Python that does what these do. It is followed instead."""

    def register(model: F) -> F:
        primitive(*functions, spans=spans)(
            lambda m, /, *given, **named: m.call(model, *given, **named)
        )
        return model

    return register
