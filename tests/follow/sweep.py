"""Every function and operator that has a model, on arguments of every kind, against CPython.

`python -m tests.follow.sweep FIRST LAST [NAME ...]` makes the calls of these seeds.
"""

import inspect
import itertools
import math
import operator
import sys
import warnings
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random

import numpy as np

from gamecert.audit.evaluation import Values, exactly
from gamecert.follow.attributes import NUMBER_METHODS
from gamecert.follow.calls import Interpreter
from gamecert.follow.expression import forget_nodes
from gamecert.follow.functions import real
from gamecert.follow.iteration import Lazy
from gamecert.follow.library.unbounded import Seq
from gamecert.follow.machine import MAX_STEPS, MODELS, SPAN_MODELS
from gamecert.follow.packages import module_of, name_of
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.runner import Followed
from gamecert.follow.term import INT, Inverted, Real, Symbolic, is_number
from gamecert.follow.values import (
    ABSENT,
    Choice,
    Maybe,
    Row,
    Spanned,
    Text,
    is_span,
    replaced,
    types_of,
)
from tests.follow.comparison import defined
from tests.follow.meaning import Undefined

NUMBERS = """x; x; n; k; x > 0; int(x > 0); 0; 1; 2; -1; True; 2.0; 0.5; Fraction(1, 2);
math.inf; np.float64(x); np.int64(2); np.True_; np.log(x); max(np.float64(x), 0.0); np.int64(0);
-math.inf; sum(np.array(g[:n])); np.float64(1) / x; None if x > 1 else 1"""
LISTS = """[]; [x]; [x, 1.0]; [2, 0, 1]; (); (x, 2); (0, 1); [[x, 1], [2, 3]]; range(2);
[x > 0, True]; g; g[:n]; tuple(g[:n]); range(n); [y for y in (x, 1.0) if y > 0];
[x] if x > 0 else [1.0, x]; [x, math.inf]; [np.log(x), 1.0]; [(y, 1) for y in g[:n]]; [1] * n"""
ARRAYS = """np.array(x); np.array(1); np.array([]); np.array([x]); np.array([x, 1.0]);
np.array([1, 0]); np.array([x > 0, True]); np.array([[x, 1.0], [2.0, 3.0]]);
np.array([[1, 2, 0]]); np.array([[True], [x > 0]]); np.zeros((0, 2)); np.array([x, 1], object);
np.array(g[:n]); np.array(g[:n]) > 0; np.arange(n); np.array([[[x, 1.0], [0.0, 2.0]]]);
np.log([x, 1.0]); np.array([x, -math.inf]); np.array([x, 2.0, -1.0]);
np.array([x]) if x > 0 else np.array([1, 2])"""
OTHERS = """None; ""; "a"; "%d"; "stable"; f"{x}"; {}; {0: x, 1: 2}; set(); {0, 1};
frozenset([1]); deque([x, 1]); {0: x}.keys(); {0: x}.values(); {0: x}.items(); defaultdict(int);
[None]; ["a", "b"]; iter([x, 1]); slice(1, None); operator.itemgetter(0);
operator.attrgetter("real"); abs; lambda *a: x; float; int; bool"""
GROUPS = [[one.strip() for one in text.split(";")] for text in (NUMBERS, LISTS, ARRAYS, OTHERS)]
POINTS = [(0, -1, 0.0), (1, 0, -0.5), (2, 2, 0.5), (3, 1, 2.0)]  # n, k and x
G = [0.5, -1.0, 2.0]

_SOURCE = """
import math
import operator
from collections import defaultdict, deque
from fractions import Fraction
import numpy as np

def caught(function, /, *given, **named):
    try:
        return function(*given, **named)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        kinds = ArithmeticError, AttributeError, LookupError, TypeError, ValueError
        return "raises", [isinstance(error, kind) for kind in kinds]
"""
_LEFT_OUT = (
    "gamecert logging warnings print super object. Exception. Error. bytes. suppress errstate "
    "wraps list.__imul__"
).split()
_ENDLESS = itertools.count, itertools.cycle, itertools.repeat


@cache
def _names():
    texts = [text for group in GROUPS for text in group]
    lines = [f"def make{i}(n, k, x, g):\n    return {text}" for i, text in enumerate(texts)]
    for i, sign in enumerate("+ - * / // % ** @ & | ^ << >>".split()):
        lines.append(f"def in_place{i}(a, b):\n    a {sign}= b\n    return a")
    for name in (*NUMBER_METHODS, "T", "shape", "ndim", "size"):
        called = f"a.{name}(*others)" if name in NUMBER_METHODS else f"a.{name}"
        lines.append(f"def dot_{name}(a, *others):\n    return {called}")
    names = defined("\n".join([_SOURCE, *lines, ""]), "<sweep>", {"__name__": __name__})
    return names | {text: names[f"make{i}"] for i, text in enumerate(texts)}


@cache
def functions():
    """By name: each with the numbers of arguments, and the keywords, that it or its model takes."""
    Interpreter()
    found = {}
    own = [f for name, f in _names().items() if name.startswith(("in_place", "dot_"))]
    for function in dict.fromkeys([*MODELS, *SPAN_MODELS, *own]):
        name = function.__name__ if function in own else name_of(function)
        if callable(function) and not any(word in name for word in _LEFT_OUT):
            models = [table[function] for table in (MODELS, SPAN_MODELS) if function in table]
            found[name] = function, *_parameters([function, *map(_unwrapped, models)])
    return found


def _unwrapped(model):
    inner = inspect.getclosurevars(model).nonlocals.get("model")
    return inner if model.__qualname__.startswith("equivalent") else model.__get__(0)


def _parameters(functions):
    counts, keywords = [], []
    for function in functions:
        try:
            parameters = inspect.signature(function).parameters.values()
        except ValueError:
            continue
        placed = [p for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        least = sum(p.default is p.empty for p in placed)
        starred = any(p.kind is p.VAR_POSITIONAL for p in parameters)
        counts += [least, *range(least, min(len(placed) + 3 * starred, least + 3) + 1)]
        keywords += [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    return counts, keywords


@cache
def _owners(kind):
    texts = (text for group in GROUPS for text in group)
    return [text for text in texts if isinstance(_names()[text](2, 1, 0.5, G), kind)]


def _drawn(random, name):
    function, counts, keywords = functions()[name]
    weights = (3, 1, 4, 1) if module_of(function) == "numpy" else (4, 3, 1, 2)

    def draw(weights):
        return random.choice(random.choices(GROUPS, weights)[0])

    given = [draw((6, 1, 1, 1) if k > 1 else weights) for k in range(random.choice(counts))]
    if hasattr(function, "__objclass__"):
        given[:1] = [random.choice(_owners(function.__objclass__))]
    named = random.sample(keywords, 1) if keywords and random.random() < 0.25 else []
    if named and given[1:] and random.random() < 0.5:
        given.pop()
    return given, {key: draw((4, 1, 1, 2)) for key in named}


def _outcome(call, is_iterator, function, given, named, variables, mode):
    """The result, and the arguments afterwards."""
    arguments = [call(_names()[text], *variables) for text in given]
    keywords = {key: call(_names()[text], *variables) for key, text in named.items()}
    result = call(*[_names()["caught"]] * (mode == "try"), function, *arguments, **keywords)
    if is_iterator(result) and mode != "unused":
        result = call(list, call(itertools.islice, result, 3) if function in _ENDLESS else result)
    return result, tuple(arguments)


def _members(slots, values):
    for slot in slots:
        if is_span(slot):
            index, count, inner = slot.span
            for k in range(values[count]):
                yield from _members(replaced(inner, {index: str(k)}), values)
        elif type(slot) is not Maybe:
            yield slot
        elif values[slot.guard] is None:
            raise Undefined
        elif values[slot.guard]:
            yield slot.value


def _is_alike(found, wanted, values):
    """Whether a followed value is CPython's at the point, or is undefined there."""

    def all_alike(slots, members):
        slots, members = list(_members(slots, values)), list(members)
        return len(slots) == len(members) and all(map(_is_alike, slots, members, every))

    every = itertools.repeat(values)
    if type(found) in (Inverted, Row, Seq):
        return True
    if type(found) is Choice:
        taken = [one for guard, one in found.options if values[guard]]
        return not taken or _is_alike(taken[0], wanted, values)
    if is_number(found):
        value = values[found.expr] if isinstance(found, Symbolic) else found
        return value is None or (
            is_number(wanted)
            and _kind(type(wanted)) in map(_kind, types_of(found))
            and (math.isclose(value, wanted, abs_tol=1e-9) or (value != value and wanted != wanted))
        )
    if type(found) is Spanned:
        is_array = type(wanted) is np.ndarray
        same = type(wanted) is found.kind and (not is_array or wanted.ndim == 1)
        return same and all_alike(found.slots, wanted)
    if isinstance(found, np.ndarray):
        same = isinstance(wanted, np.ndarray) and found.shape == wanted.shape
        return same and all_alike(list(found.flat), wanted.flat)
    if type(found) is Text or isinstance(wanted, Iterator):
        return isinstance(wanted, str if type(found) is Text else Iterator)
    if type(found) is not type(wanted):
        return False
    if isinstance(found, dict):
        keys = [key for key, slot in found.items() if list(_members([slot], values))]
        return all_alike(keys, wanted) and all_alike(found.values(), wanted.values())
    if isinstance(found, set | frozenset):
        return _plain(_members(found, values)) == _plain(wanted)
    if isinstance(found, list | tuple | deque):
        return all_alike(found, wanted)
    return found == wanted if isinstance(found, str | range | type | np.dtype) else True


def _plain(members):
    return Counter(one if isinstance(one, int | float | str) else type(one) for one in members)


def _kind(kind):
    """The follower does not tell a Python float from a NumPy one in an array of objects."""
    return np.dtype(float if kind is Fraction else kind).kind


def compare(function, given, named, mode="plain"):
    """How the call is misread. None if it is refused, or has a value at none of the points."""
    forget_nodes()
    m, n, k = Interpreter(), Real(real("n").expr, INT), Real(real("k").expr, INT)
    n.expr.low, m.steps = "0", MAX_STEPS - 2000
    call, variables = (function, given, named), (n, k, real("x"), Seq("g"))
    try:
        found, path = m.apart(lambda: _outcome(m.call, _is_lazy, *call, variables, mode))
    except (CannotFollow, RecursionError):
        return None
    except Exception as error:
        return f"the follower breaks: {error!r:.60}"
    if found is not ABSENT and found[0] is NotImplemented:  # The operator's other side answers.
        return None
    fault, sound = None, Followed(found, path).sound()
    for n, k, x in POINTS if found is not ABSENT else ():
        point = {"n": n, "k": k, "x": Fraction(x), "g": lambda i: Fraction(G[i % 3])}
        if (values := Values([], point, exactly))[sound]:
            if fault := _fault(found, values, call, (n, k, x, G[:]), mode):
                # A real variable that is an index stands for an integer.
                takes_reals = function is Fraction or "g" in given
                is_index = (x % 1 == 0 or takes_reals) and "x" in (*given, *named.values())
                if not (is_index and _is_index(call, (n, k, x, G[:]))):
                    return f"{fault} at {n, k, x}"
            fault = ""
    return fault


def _is_index(call, variables):
    try:
        _outcome(operator.call, _is_iterator, *call, variables, "plain")
    except Exception as error:
        return any(words in str(error) for words in ("integer", "non-int", "Rational"))
    return False


def _fault(found, values, call, variables, mode):
    try:
        wanted = _outcome(operator.call, _is_iterator, *call, variables, mode)
    except Exception as error:
        return f"CPython raises {error!r:.70}"
    with suppress(Undefined):
        if not _is_alike(found, wanted, values):
            return f"CPython gives {wanted[0]!r:.50}, not {_first(found)!r:.50},"
    return ""


def _first(found):
    return found[0].options[-1][1] if type(found[0]) is Choice else found[0]


def _is_lazy(value):
    return type(value.options[0][1] if type(value) is Choice else value) is Lazy


def _is_iterator(value):
    return isinstance(value, Iterator)


def sweep(seeds, names=()):
    """Each call, with what `compare` says of it."""
    for seed, name in itertools.product(seeds, names or functions()):
        random = Random(f"{seed} {name}")
        given, named = _drawn(random, name)
        mode = random.choice(["plain", "plain", "try", "unused"])
        with warnings.catch_warnings(action="ignore"):
            fault = compare(functions()[name][0], given, named, mode)
        text = ", ".join([*given, *(f"{key}={value}" for key, value in named.items())])
        yield f"{name}({text}) [{mode}]", fault


if __name__ == "__main__":
    outcomes = Counter()
    for call, fault in sweep(range(int(sys.argv[1]), int(sys.argv[2])), sys.argv[3:]):
        outcomes["WRONG" if fault else "no value" if fault is None else "compared"] += 1
        if fault:
            print(call, *fault.split(), flush=True)
    print(dict(outcomes))
