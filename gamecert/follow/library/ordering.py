"""`heapq` and `bisect`. They make CPython's own comparisons, so any list gets CPython's result."""

import bisect
import heapq
from collections.abc import Callable
from typing import Any

from gamecert.follow.iteration import Lazy, members_of
from gamecert.follow.library.sequences import without_gaps
from gamecert.follow.library.unbounded import Seq
from gamecert.follow.machine import F, Machine, equivalent, primitive
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.state import DICT_VIEWS


def _rise(heap: list[Any], position: int, top: int) -> None:
    parent = (position - 1) // 2
    if position > top and heap[position] < heap[parent]:
        heap[parent], heap[position] = heap[position], heap[parent]
        _rise(heap, parent, top)


def _sink(heap: list[Any], position: int, top: int) -> None:
    """Down to a leaf, by the lesser child or else the right one, and then up again."""
    left, right = 2 * position + 1, 2 * position + 2
    if left >= len(heap):
        _rise(heap, position, top)
    elif right >= len(heap) or heap[left] < heap[right]:
        heap[position], heap[left] = heap[left], heap[position]
        _sink(heap, left, top)
    else:
        heap[position], heap[right] = heap[right], heap[position]
        _sink(heap, right, top)


def _on_list(function: Any) -> Callable[[F], F]:
    """It gets a list whose length is known, one case for each that it can have."""

    def register(model: F) -> F:
        @primitive(function)
        def settled(m: Machine, heap: Any, *others: Any) -> Any:
            def one(members: Any) -> Any:
                if type(members) is Seq:
                    raise CannotFollow("a Seq has no end, so it is no heap")
                if not isinstance(members, list):
                    m.throw(TypeError("a heap must be a list"))
                return without_gaps(m, members, lambda h: m.call(model, h, *others), changes=True)

            return m.split(heap, one)

        return model

    return register


@_on_list(heapq.heappush)
def _push(heap: list[Any], item: Any) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0)


@_on_list(heapq.heapreplace)
def _replace(heap: list[Any], item: Any) -> Any:
    least, heap[0] = heap[0], item
    _sink(heap, 0, 0)
    return least


@_on_list(heapq.heappop)
def _pop(heap: list[Any]) -> Any:
    last = heap.pop()
    return _replace(heap, last) if heap else last


@_on_list(heapq.heappushpop)
def _push_and_pop(heap: list[Any], item: Any) -> Any:
    return _replace(heap, item) if heap and heap[0] < item else item


@_on_list(heapq.heapify)
def _heapify(heap: list[Any]) -> None:
    for position in reversed(range(len(heap) // 2)):
        _sink(heap, position, position)


@equivalent(bisect.bisect_right)
def _bisect_right(a: Any, x: Any) -> int:
    return _bisect(lambda member: not x < member, a)


@equivalent(bisect.bisect_left)
def _bisect_left(a: Any, x: Any) -> int:
    return _bisect(lambda member: member < x, a)


def _bisect(is_before: Any, members: Any) -> int:
    return _halving(is_before, members, 0, len(members))


@primitive(_bisect)
def _bisect_present(m: Machine, is_before: Any, members: Any) -> Any:
    if isinstance(members, (dict, set, frozenset, Lazy, *DICT_VIEWS)):
        raise CannotFollow("bisect needs a list, a tuple or an array")
    return members_of(m, members, lambda some: m.call(_halving, is_before, some, 0, len(some)))


def _halving(is_before: Any, members: Any, low: int, high: int) -> int:
    """The search itself, since a list that is not sorted gets its answer from it too."""
    if low >= high:
        return low
    middle = (low + high) // 2
    if is_before(members[middle]):
        return _halving(is_before, members, middle + 1, high)
    return _halving(is_before, members, low, middle)
