"""Bounds a series of numbers by a constant: the first terms one by one, the rest by their tail."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from gamecert.kernel.binders import body_at, implies, substitute
from gamecert.kernel.syntax import Expr
from gamecert.prover.induction.numbers import FAILURES
from gamecert.prover.induction.runs import Run
from gamecert.prover.problem import free_variables

_LATEST_START, _SEEN, _NOISE = 12, 30, 1e-12


def with_tails(fold: Expr, weight: Expr, gap: Expr, n: str) -> Iterator[Expr]:
    """That the gap, which has the sum with a factor of −`weight`, has room for its tail.

    That of t^−p is about t/(p − 1) times the last term, and a geometric one a multiple of it.
    """
    last = body_at(fold, ("-", fold[3], "1"))
    tails: list[Expr] = [("*", share, weight, n, last) for share in ("1", "2", "1/2")]
    if set(free_variables(("+", gap, weight))) != {n}:
        yield from (("<=", tail, gap) for tail in tails)
        return
    tails += [("*", share, weight, last) for share in ("1", "2", "4")]
    starts = {tail: start for tail in tails if (start := _start(tail, gap, n)) is not None}
    for tail in sorted(starts, key=starts.__getitem__)[:2]:
        start = starts[tail]
        early = (implies([("=", n, str(k))], ("<=", "0", gap)) for k in range(start))
        first = implies([("=", n, str(start))], ("<=", substitute(tail, {n: str(start)}), gap))
        yield "and", *early, first, implies([("<=", str(start), n)], ("<=", tail, gap))


def _start(tail: Expr, gap: Expr, n: str) -> int | None:
    """From where the room seems to be there, and never to shrink."""
    run, start, later = Run({}), _SEEN, None
    with suppress(*FAILURES):
        for k in reversed(range(1, _SEEN)):
            room = run.value(("-", gap, tail), {n: Fraction(k)})
            if room < -_NOISE or (later is not None and room > later + _NOISE):
                break
            start, later = k, room
    return start if start <= _LATEST_START else None
