"""The module `itertools`."""

import itertools
import operator
from collections.abc import Iterator
from typing import Any

from gamecert.follow.iteration import (
    members_of,
    over,
)
from gamecert.follow.machine import Machine, equivalent, primitive
from gamecert.follow.scalars import concretely

_NONE: Any = object()


def _combinatorial(function: Any, iterables: int | None) -> None:
    """These read all of their inputs at once, and never look at a member."""

    @primitive(function)
    def model(m: Machine, /, *arguments: Any, **keywords: Any) -> Any:
        def known(done: list[Any]) -> Any:
            if len(done) == len(arguments):
                made = m.natively(function, *done, **keywords)
                return tuple(m.step() or row for row in made)  # type: ignore[func-returns-value]
            reads = members_of if iterables is None or len(done) < iterables else concretely
            return reads(m, arguments[len(done)], lambda value: known([*done, value]))

        return over(m, known([]))


_combinatorial(itertools.product, None)
_combinatorial(itertools.permutations, 1)
_combinatorial(itertools.combinations, 1)
_combinatorial(itertools.combinations_with_replacement, 1)


@equivalent(itertools.chain)
def _chain(*iterables: Any) -> Iterator[Any]:
    return (member for iterable in iterables for member in iterable)


@equivalent(itertools.chain.from_iterable)
def _flatten(iterables: Any) -> Iterator[Any]:
    return (member for iterable in iterables for member in iterable)


@equivalent(itertools.accumulate)
def _accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total, add = _NONE if initial is None else initial, operator.add if func is None else func
    if initial is not None:
        yield total
    for member in iterable:
        total = member if total is _NONE else add(total, member)
        yield total


@equivalent(itertools.pairwise)
def _pairwise(iterable: Any, /) -> Iterator[Any]:
    last = _NONE
    for member in iterable:
        if last is not _NONE:
            yield last, member
        last = member


@equivalent(itertools.islice)
def _islice(iterable: Any, /, *ends: Any) -> Iterator[Any]:
    start, stop, step = (0, ends[0], 1) if len(ends) == 1 else (*ends, 1)[:3]
    start, step = start or 0, 1 if step is None else step
    range(start), range(step), range(0 if stop is None else stop)  # They must be integers.
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError("islice() takes no negative index")
    if stop is not None and max(start, stop) == 0:
        return
    for position, member in enumerate(iterable):
        wanted = position >= start and (position - start) % step == 0
        if wanted and (stop is None or position < stop):
            yield member
        if stop is not None and position + 1 >= max(start, stop):
            return


@equivalent(itertools.count)
def _count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


@equivalent(itertools.repeat)
def _repeat(value: Any, times: Any = _NONE) -> Iterator[Any]:
    return (value for _ in (itertools.count() if times is _NONE else range(times)))


@equivalent(itertools.cycle)
def _cycle(iterable: Any, /) -> Iterator[Any]:
    seen = []
    for member in iterable:
        seen.append(member)
        yield member
    while seen:
        yield from seen


@equivalent(itertools.starmap)
def _starmap(function: Any, iterable: Any, /) -> Iterator[Any]:
    return (function(*row) for row in iterable)


@equivalent(itertools.compress)
def _compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (member for member, chosen in zip(data, selectors, strict=False) if chosen)


@equivalent(itertools.filterfalse)
def _filterfalse(test: Any, iterable: Any, /) -> Iterator[Any]:
    return (member for member in iterable if not (member if test is None else test(member)))


@equivalent(itertools.takewhile)
def _takewhile(test: Any, iterable: Any, /) -> Iterator[Any]:
    for member in iterable:
        if not test(member):
            return
        yield member


@equivalent(itertools.dropwhile)
def _dropwhile(test: Any, iterable: Any, /) -> Iterator[Any]:
    dropping = True
    for member in iterable:
        dropping = dropping and bool(test(member))
        if not dropping:
            yield member


@equivalent(itertools.zip_longest)
def _zip_longest(*iterables: Any, fillvalue: Any = None) -> Iterator[Any]:
    return _padded([iter(iterable) for iterable in iterables], fillvalue)


def _padded(iterators: list[Any], fillvalue: Any) -> Iterator[Any]:
    while True:
        row = [next(iterator, _NONE) for iterator in iterators]
        if all(member is _NONE for member in row):
            return
        yield tuple([fillvalue if member is _NONE else member for member in row])
