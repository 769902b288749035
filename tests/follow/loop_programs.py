"""Random programs over lists, tuples and arrays of symbolic length.

The holes are as in `programs`, and R is a range. `t` is the index of the innermost loop, or 0.
`python -m tests.follow.loop_programs FIRST LAST` compares the programs of these seeds with CPython.
"""

import re
import sys
from collections import Counter
from random import Random

from gamecert.claims import CannotFollow, Nat
from tests.follow.comparison import defined
from tests.follow.every_n import compare

START = """
import itertools, math
import numpy as np

def swap(values, i, j):
    values[i], values[j] = values[j], values[i]

def back(k, g, x):
    return x if k <= 0 else max(back(k - 1, g, x) / 2, g[k])

def f(n, g, x):
    a, b, t, k, flag = x, x - 1, 0, 0, x > 0
    w, h, rows = [g[i] for i in range(n)], [x], []
    same, v, pair = w, np.array(g[1 : n + 1], float), [x, 1]
"""
RESULT = (
    "return a + 3 * b + 5 * t + k + flag + 7 * len(h) + sum(same) + 2 * sum(v) + 3 * pair[0]"
    " + sum((i + 2) * u for i, u in enumerate(w)) + sum(h) + sum(sum(r) for r in rows)"
)
HOLES = {
    "N": """
        ({N} + {N}) ;; ({N} - {N}) ;; ({N} * {N}) ;; max({N}, {N}) ;; min({N}, {N}) ;; (x / {N})
        ({N} if {B} else {N}) ;; {I} ;; g[{I}] ;; {L}[{I}] ;; {L}[-1] ;; {L}[0] ;; sum({L})
        max({L}) ;; min({L}, default=x) ;; math.prod({L}) ;; sum(g[s] * {N} for s in {R})
        sum(p * q for p, q in zip({L}, {L})) ;; next((u for u in {L} if u > {N}), x)
        sum(i * u for i, u in enumerate({L}, 1)) ;; max(sum(g[:s]) for s in {R}) ;; back({I}, g, x)
        float({A}.sum()) ;; float({A}[{I}]) ;; float(np.max({A})) ;; float(v @ v) ;; tuple({L})[{I}]
        float(v[v > {N}].sum()) ;; math.comb({I}, 2) ;; [[u, {N}] for u in {L}][{I}][1]
        max((g[s] for s in {R} if s != {I}), default=x) ;; min(u for u in {L} if u > {N})
        max((s for s in {R} if g[s] < {N}), key=lambda s: g[s], default=0)
        sum([x / u for u in {L}]) ;; sum(p * q for p, q in itertools.combinations({L}, 2))
        (*g[:t], {N}, *g[t + 1 :])[k]
    """,
    "B": """
        ({N} < {N}) ;; ({N} <= {N}) ;; ({N} == {N}) ;; ({B} and {B}) ;; ({B} or {B}) ;; (not {L})
        any(u > {N} for u in {L}) ;; all(g[i] <= g[j] for i in {R} for j in {R} if i != j)
        ({N} in {L}) ;; ({I} in {R}) ;; ({L} == {L}) ;; bool(({A} > {N}).any())
    """,
    "I": """
        ({I} - 1) ;; ({I} + 1) ;; (-{I}) ;; ({I} // 2) ;; len({L}) ;; len({R}) ;; (n - 1 - t)
        {L}.index({N}) ;; {L}.count({N}) ;; int(np.argmax({A})) ;; ({I} if {B} else {I})
        max(range(n), key=lambda i: g[i] * {N})
    """,
    "R": """
        range({I}) ;; range({I}, {I}) ;; range({I}, {I}, -1) ;; range({I}, n, 2)
        reversed(range(n)) ;; range(n, {I}, -2) ;; range(n)[1:]
    """,
    "L": """
        {L}[{I}:] ;; {L}[:{I}] ;; {L}[{I}:{I}] ;; {L}[::-1] ;; {L}[1::2] ;; ({L} + {L})
        [u * {N} for u in {L}] ;; [u for u in {L} if u > {N}] ;; ([{N}] * {I}) ;; list({L})
        ({L} if {B} else {L}) ;; [g[s] - {N} for s in {R}] ;; list(itertools.accumulate({L}))
        (w[:t] + [{N}] + w[t + 1 :]) ;; list(reversed({L})) ;; {A}.tolist() ;; ({L} * 2)
        [q - p for p, q in itertools.pairwise({L})] ;; pair ;; [{N}, *{L}]
    """,
    "A": """
        ({A} * {N}) ;; ({N} - {A}) ;; (v + v[::-1]) ;; np.array({L}, float) ;; np.cumsum({A})
        np.maximum({A}, {N}) ;; np.where(v > {N}, v, {N}) ;; {A}[{I}:] ;; np.diff({A}) ;; abs({A})
        np.concatenate([[0], {A}]) ;; (v * np.arange(len(v))) ;; np.clip({A}, 0, {N}) ;; v[v > {N}]
        (np.array([x, *{L}]) / 2) ;; np.zeros_like({A})
        np.append({A}, {N}) ;; ({A} if {B} else {A}) ;; np.full(n, {N}, float) ;; {A}.copy()
    """,
    "S": """
        a += {N} ;; a = {N} ;; b *= {N} ;; a, b = b, {N} ;; a = max(a, {N}) ;; b = min({N}, b)
        k += {B} ;; flag = flag and {B} ;; flag |= {B}
        w[{I}] = {N} ;; w[t] += {N} ;; w[t] = w[t - 1] + {N}
        w[t + 1] = w[t] * {N} ;; h.append({N}) ;; h.append(h[-1] + {N}) ;; h = h + [{N}] ;; h += {L}
        h.append(h[t] - {N}) ;; w = {L} ;; h = {L} ;; same = {L} ;; w[:] = {L} ;; w.reverse()
        h.insert({I}, {N}) ;; del h[{I}]
        a += h.pop() ;; swap(w, t, {I}) ;; rows.append({L}) ;; rows.append(v) ;; pair[0] += {N}
        h = h[:t] + [{N}] ;; a = 1 if a == 1 and {B} else 0
        w = [{N} if s == t else w[s] for s in {R}]
        v = {A} ;; v *= {N} ;; v[{I}] = {N} ;; v[v < {N}] = x ;; pair = [pair[1], {N}]
        if {B}: | {S} ;; if {B}: | {S} ^else: | {S} ;; {O} ;; {O}
    """,
    "T": """
        {S} ;; {S} ;; {S} ;; {S} ;; {S} ;; if {B}: | break ;; if {B}: | continue
        if {B}: | return {N} ;; if {B}: | return True ;; if {B}: | {S} | break
    """,
    "O": """
        for t in {R}: | {T} ;; for t in {R}: | {T} | {T} ;; for t in {R}: | {T} | {T} | {T}
        for t in {R}: | {T} | {T} ^else: | {S} ;; for b in {L}[:]: | {T} | {T}
        for t, b in enumerate(g[:n]): | {T} ;; for b in v: | {T} ;; while t < n: | {S} | t += 1
        for t, b in enumerate(w): | w[{I}] = {N} | {T} ;; try: | {S} ^except IndexError: | {S}
        for t in {R}: | if {B}: continue | try: a += {N} | finally: k += 1
        while k <= n and {B}: | k += 1 | {T}
    """,
}
LEAVES = {
    "N": ["g[t]", "g[t]", "a", "b", "x", "1"],
    "B": ["(g[t] > x)", "(a < b)", "flag", "(t > 0)"],
    "I": ["t", "t", "n", "k", "1"],
    "R": ["range(n)", "range(n)", "range(1, n)", "range(n - 1)"],
    "L": ["w", "h", "same", "g[:n]"],
    "A": ["v"],
    "S": ["a += g[t]", "h.append(a)", "w[t] = b"],
    "T": ["b = b * g[t] + a", "if g[t] > a: | break"],
    "O": ["for t in range(n): | {T}"],
}
TEMPLATES = {
    hole: [one.strip() for line in text.strip().splitlines() for one in line.split(";;")]
    for hole, text in HOLES.items()
}


def _choose(hole, random, depth):
    leaf = depth <= 0 or (hole not in "STO" and random.random() < 0.6)
    return random.choice((LEAVES if leaf else TEMPLATES)[hole])


def _expression(template, random, depth):
    def fill(hole):
        return _expression(_choose(hole[1], random, depth), random, depth - 1)

    return re.sub(r"\{([NBIRLA])\}", fill, template)


def _lines(template, random, depth):
    for part in re.split(r" (?=\^[a-z]|\| )", template):
        indent, part = "    " * part.startswith("| "), part.lstrip("|^ ")
        if part in ("{S}", "{T}", "{O}"):
            inner = _lines(_choose(part[1], random, depth), random, depth - (part != "{T}"))
        else:
            inner = [_expression(part, random, 2)]
        yield from (indent + line for line in inner)


def compare_random(seed):
    """At how many points it has a value, which is CPython's; or the refusal."""
    random = Random(seed)
    holes = random.choice([["{O}"], ["{S}", "{O}"], ["{O}", "{S}"], ["{S}", "{S}"]])
    lines = [line for hole in holes for line in _lines(hole, random, 2)]
    text = START + "".join(f"    {line}\n" for line in (*lines, RESULT))
    # Past an early exit, the later turns must be defined too; and a Seq has no end to count from.
    strict = not re.search(
        r"break|return|next\(|any\(|all\(|index| in |==|while|try|\*g\[",
        " ".join(lines).replace(" in range", ""),
    )
    function = defined(text, f"<loop {seed}>", {})["f"]
    try:
        size = Nat if seed % 2 else int
        return compare(function, "\n".join(lines), number=float, size=size, strict=strict, rounds=2)
    except CannotFollow as refusal:
        return refusal


if __name__ == "__main__":
    outcomes = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        try:
            found = compare_random(seed)
        except Exception as error:
            print(seed, type(error).__name__, f"{error!s:.700}", flush=True)
            found = "WRONG"
        outcomes[
            f"compared: {bool(found)}" if type(found) is int else str(found).split(": ", 1)[-1]
        ] += 1
    print(*(f"{count:6} {outcome}" for outcome, count in outcomes.most_common()), sep="\n")
