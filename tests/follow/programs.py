"""Random programs over the followed subset, with aliasing, mutation, errors and early exits.

A template's capital letters in braces are holes: a Number, a Boolean, an Index, a List, an Array,
a Statement, or a statement in a loop (T). Each N is a Fraction, so that CPython's answer is exact.
"""

import re

PRELUDE = """
import bisect, copy, functools, heapq, itertools, math, operator, statistics
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple
import numpy as np

ONE, HALF = Fraction(1), Fraction(1, 2)

class Pair(NamedTuple):
    low: object
    high: object

@dataclass(frozen=True, order=True)
class Bid:
    price: object
    who: int = 0

@dataclass
class Agent:
    cash: object
    log: list = field(default_factory=list)
    def pay(self, amount):
        if amount > self.cash:
            return False
        self.cash -= amount
        self.log.append(amount)
        return True
    @property
    def spent(self):
        return sum(self.log, 0 * ONE)

class Rich(Agent):
    def pay(self, amount):
        return super().pay(amount / 2)

class Slim:
    __slots__ = ("value",)
    def __init__(self, value):
        self.value = value
    def __add__(self, other):
        return Slim(self.value + other)
    def __bool__(self):
        return bool(self.value > 0)

@functools.cache
def chain(n, a):
    return a if n == 0 else max(chain(n - 1, a), 1 - chain(n - 1, a) / 2)

def checked(a, *, floor=0):
    if a < floor:
        raise ValueError(f"{a} is too low")
    return a

def above(values, limit):
    for value in values:
        if value > limit:
            yield value
        elif value == limit:
            return

def swap(values, i, j):
    values[i], values[j] = values[j], values[i]

def maybe(a):
    return None if a < 0 else a
"""

START = """
def f(x, y):
    z, k, flag, word, opt = x - y, 0, x < y, "a", None
    xs = [x, y, HALF]
    ys = xs
    zs = [y, ONE]
    d, s, q = {0: x, 1: y}, {0}, deque([x, y], maxlen=2)
    a = b = Agent(ONE)
    c = Rich(x)
    v = np.array([x, y, HALF])
    w = v[1:]
    def bump(amount):
        nonlocal z
        z += amount
        return z
"""
RESULT = (
    "return ({N}, {B}, z, k, flag, word == 'a', opt is None, len(xs), sum(xs), sum(ys), len(zs), "
    "sum((i + 1) * u for i, u in enumerate(zs)), len(d), d.get(2, 7), len(s), 1 in s, q[0], "
    "a.cash, b.spent, c.cash, a is b, xs is ys, v[0], v[1], v[2], w[0])"
)

HOLES = {
    "N": """
        ({N} + {N}) ;; ({N} - {N}) ;; ({N} * {N}) ;; ({N} / {N}) ;; ({N} % {N}) ;; (-{N})
        (ONE * ({N} // {N})) ;; ({N} ** 2) ;; ({N} ** -1) ;; ({N} ** 0) ;; ({N} ** {I}) ;; abs({N})
        min({N}, {N}) ;; max({N}, {N}, {N}) ;; ({N} if {B} else {N}) ;; ({N} or {N})
        ({N} and {N}) ;; (ONE * math.floor({N})) ;; (ONE * math.ceil({N})) ;; (ONE * int({N}))
        (ONE * round({N})) ;; round({N}, 1) ;; ({N} * {B}) ;; (ONE * ({B} + {B})) ;; (ONE * {I})
        {L}[{I}] ;; {L}[-1] ;; sum({L}, ONE) ;; max({L}) ;; min({L}, default=ONE)
        max({L}, key=lambda u: -abs(u)) ;; math.prod({L}, start=ONE) ;; divmod({N}, {N})[1]
        next((u for u in {L} if u > {N}), ONE) ;; next(above({L}, {N})) ;; d[{I}]
        d.get({I}, HALF) ;; bump({N}) ;; checked({N}, floor={N}) ;; chain(3, {N})
        (maybe({N}) or ONE) ;; (opt + 1) ;; a.cash ;; c.spent ;; (a if {B} else c).cash
        Pair({N}, {N})._replace(low={N}).low ;; max(Bid({N}, 1), Bid({N})).price
        replace(Bid({N}), price={N}).price ;; (Slim({N}) + {N}).value ;; xs.pop() ;; q[{I}]
        functools.reduce(operator.sub, {L}, {N}) ;; functools.partial(max, {N})({N})
        (lambda u, t={N}: u - t)({N}) ;; (min if {B} else max)({N}, {N}) ;; (z := {N})
        statistics.median({L}) ;; {'a': {N}, 'b': {N}}[word] ;; operator.itemgetter(0)({L})
        heapq.heappop(xs) ;; heapq.heappushpop(ys, {N}) ;; heapq.heapreplace(zs, {N})
        Fraction({I}, 3) ;; copy.deepcopy(a).spent ;; d.setdefault({I}, {N}) ;; d.pop({I}, ONE)
        {A}.sum() ;; {A}[{I}] ;; {A}.max() ;; np.min({A}) ;; ({A} @ {A}) ;; np.mean({A})
        np.dot({A}, {A}) ;; (ONE + {A}[{A} > {N}].sum()) ;; np.outer({A}, {A}).T[1, 2]
        np.stack([{A}, {A}]).max(axis=0)[1] ;; np.trace(np.diag({A})) ;; np.prod({A})
    """,
    "B": """
        ({N} < {N}) ;; ({N} <= {N}) ;; ({N} > {N}) ;; ({N} >= {N}) ;; ({N} == {N}) ;; ({N} != {N})
        ({N} < {N} <= {N}) ;; ({B} and {B}) ;; ({B} or {B}) ;; (not {B}) ;; (not {N})
        ({B} & {B}) ;; ({B} | {B}) ;; ({B} ^ {B}) ;; ({B} == {B}) ;; ({B} < {B}) ;; ({B} is True)
        (({N}, {N}) < ({N}, {N})) ;; ({L} == {L}) ;; ({L} <= {L}) ;; ({N} in {L}) ;; bool({L})
        any(u > {N} for u in {L}) ;; all(1 / u < {N} for u in {L}) ;; ({I} in d) ;; ({I} in s)
        ({I} == {I}) ;; ({N} in range(2)) ;; a.pay({N}) ;; c.pay({N}) ;; (maybe({N}) is None)
        (word == 'b') ;; (Bid({N}) == Bid({N})) ;; (Bid({N}) < Bid({N}, 1)) ;; bool(Slim({N}))
        ((a if {B} else c) is b) ;; isinstance(a if {B} else c, Rich) ;; hasattr(a, 'extra')
        bool(({A} > {N}).any()) ;; bool(np.all({A} <= {A})) ;; (d == {0: {N}, 1: y})
        bool((({A} > 0) + ({A} > {N}))[0] == 1) ;; bool((~({A} < {N}))[1])
    """,
    "I": """
        (1 if {B} else 0) ;; int({B}) ;; len({L}) ;; ({I} - 1) ;; ({I} % 2) ;; ({I} & 1)
        sum(u > {N} for u in {L}) ;; max(range(3), key=lambda i: ({N}, {N}, {N})[i])
        {L}.index({N}) ;; {L}.count({N}) ;; bisect.bisect({L}, {N}) ;; int(np.argmax({A}))
        int({A}.argmin()) ;; int(({A} > {N}).sum()) ;; Counter(u > 0 for u in {L})[True]
        int(np.argsort({A}, kind='stable')[0])
    """,
    "L": """
        [{N}, {N}] ;; sorted({L}) ;; sorted({L}, key=abs, reverse=True) ;; {L}[::-1] ;; {L}[{I}:]
        ({L} + {L}) ;; ({L} * {I}) ;; [u for u in {L} if u > {N}] ;; [u * {N} for u in {L}]
        list(above({L}, {N})) ;; list(itertools.accumulate({L})) ;; ({L} if {B} else {L})
        [u - t for u, t in zip({L}, {L})] ;; list(map(abs, {L})) ;; list(reversed({L}))
        list(filter(None, {L})) ;; list(itertools.chain({L}, {L})) ;; [*{L}, {N}] ;; a.log
        [t - u for u, t in itertools.pairwise({L})] ;; list(itertools.islice({L}, 1, 3))
        [u * t for u, t in itertools.combinations({L}, 2)] ;; [d[i] for i in sorted(d)]
        list(itertools.takewhile(lambda u: u < {N}, {L})) ;; {A}.tolist() ;; list(q)
        [i * u for i, u in enumerate({L}, 1)] ;; list(d.values())
    """,
    "A": """
        np.array([{N}, {N}, {N}]) ;; ({A} + {A}) ;; ({A} * {N}) ;; ({N} - {A}) ;; (-{A}) ;; abs({A})
        np.where({A} > {N}, {A}, {A}) ;; np.clip({A}, {N}, {N}) ;; np.sort({A}) ;; {A}[::-1]
        np.maximum({A}, {N}) ;; np.cumsum({A}) ;; np.roll({A}, 1) ;; ({A} if {B} else {A})
        (np.array([[0, 1, 2], [1, 0, 0], [0, -1, 1]]) @ {A}) ;; ({A} * ({A} > {N})) ;; {A}.copy()
        {A}[[2, 0, {I}]] ;; np.concatenate([{A}[:1], {A}[1:]]) ;; ({A} ** 2)
    """,
    "S": """
        z = {N} ;; x += {N} ;; x, y = y, {N} ;; k = {I} ;; k += {B} ;; flag = {B}
        opt = maybe({N})
        word = 'b' if {B} else word ;; xs.append({N}) ;; ys[{I}] = {N} ;; ys = {L} ;; zs = {L}
        xs += {L} ;; zs.sort() ;; xs.reverse() ;; xs.insert({I}, {N}) ;; zs.remove({N})
        del xs[{I}] ;; swap(zs, 0, {I}) ;; z, *zs = {L} ;; xs[1:] = {L} ;; d[{I}] = {N}
        d[0] -= {N} ;; s.add({I}) ;; s.discard({I}) ;; q.append({N}) ;; b = c ;; b = Agent({N})
        b.cash = {N} ;; b.extra = 1 ;; (a if {B} else c).pay({N}) ;; assert {B}, f'{z}' ;; {N}
        v[{I}] = {N} ;; w[0] += {N} ;; v *= {N} ;; v = {A} ;; v[v < {N}] = {N} ;; w = {A}[:2]
        if {B}: | {S} ;; if {B}: | {S} | {S} ^else: | {S} ;; if {B}: | {S} ^elif {B}: | {S}
        if {B}: | {S} ;; if {B}: | {RESULT} ;; if {B} and {B}: | raise KeyError({N})
        for u in list({L}): | z = z + u | {T} | {S} ;; for i in range({I}): | {T} ^else: | {S}
        for u in above(tuple({L}), {N}): | {T} | {S} ;; for key in (0, 1): | {S} | {T}
        n = 0 ^while n < 2 and {B}: | n += 1 | {T} | {S}
        try: | {S} | {S} ^except (ZeroDivisionError, IndexError): | {S} ^else: | {S}
        try: | z = checked({N}) | {S} ^except ValueError: | {S}
        match ({B}, {I}): | case (True, 0 | 1): z = {N} | case (False, k) if {B}: z = {N}
        match Pair({N}, {N}): | case Pair(0, z) | Pair(z, 1): pass | case Pair(high=z): k = 2
        try: | {S} | {S} ^finally: | {S} ;; heapq.heappush(xs, {N}) ;; heapq.heapify(zs)
        it = iter(tuple({L})) ^z = next(it, ONE) ^zs = [next(it, HALF), *it]
    """,
    "T": """
        if {B}: | break ;; if {B}: | continue ;; if {B}: | {RESULT} ;; {S}
        try: | {T} ^finally: | {S}
    """,
}
LEAVES = {
    "N": ["x", "y", "x", "y", "z", "ONE", "HALF"],
    "B": ["(x < y)", "(x != 0)", "(y > 0)", "(z >= HALF)", "flag", "True"],
    "I": ["0", "1", "k", "(2 if x > 0 else 0)"],
    "L": ["xs", "ys", "zs"],
    "A": ["v", "np.array([y, x, z])"],
    "S": ["z = z + x", "xs.append(y)", "k += 1", "ys[0] = z", "a.pay(y)"],
    "T": ["if z > x: | break", "if y > 0: | continue"],
}
TEMPLATES = {
    hole: [one.strip() for line in text.strip().splitlines() for one in line.split(";;")]
    for hole, text in HOLES.items()
}
_HOLE = re.compile(r"\{([NBILA])\}")
_LINE = re.compile(r" (?=\^[a-z])| (?=\| (?!1\)|Pair))")


def _choose(hole, random, depth, without):
    if depth <= 0 or (hole not in "ST" and random.random() < 0.35):
        return random.choice(LEAVES[hole])
    template = random.choice(TEMPLATES[hole])
    return _choose(hole, random, depth, without) if template.startswith(without) else template


def _expression(template, random, depth):
    def fill(hole):
        return _expression(_choose(hole[1], random, depth, ()), random, depth - 1)

    return _HOLE.sub(fill, template)


def _statement(template, random, depth, without):
    """In a template, `|` starts an indented line and `^` one that is not."""
    if template.startswith("match") or " | " in template or " ^" in template:
        parts = _LINE.split(template)
    else:
        parts = [template]
    lines = []
    for part in parts:
        indent, part = "    " * part.startswith("| "), part.lstrip("|^ ")
        if part in ("{S}", "{T}"):
            inner = _statement(_choose(part[1], random, depth, without), random, depth - 1, without)
        else:
            inner = [_expression(part.replace("{RESULT}", RESULT), random, 2 if depth > 0 else 1)]
        lines += [indent + line for line in inner]
    return lines


def program(random, without=()):
    """The text of a function `f(x, y)`, with no statement that starts with one of `without`."""
    templates = ["{S}"] * random.randint(1, 4) + [RESULT]
    lines = [line for one in templates for line in _statement(one, random, 2, without)]
    return START + "".join(f"    {line}\n" for line in lines)
