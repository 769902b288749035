"""Which values were computed past a step that may fail, or that is not followed everywhere.

Where that step fails, such a value is whatever the other paths give. So a hypothesis that rests on
it cannot rule the failure out. A set of such steps is an integer, with one bit for each.
"""

from collections.abc import Iterable, Iterator
from typing import Any


class Doubts:
    def __init__(self) -> None:
        self.current = 0  # those that the running expression rests on
        self.places: dict[int, tuple[Any, int]] = {}  # the objects that were changed in doubt
        self.results: dict[int, tuple[Any, int]] = {}  # what may become a hypothesis
        self.conjuncts: dict[int, tuple[Any, list[Any]]] = {}  # what `&` or `all_of` has joined
        self.changes: list[Any] = []  # each object, each time that it is changed
        self.selecting = 0  # those that may decide which statement a claim returns
        self.handled = 0  # those of the errors that the running handlers have caught
        self._globals: dict[tuple[int, str], object] = {}
        self._count = 0

    def new(self) -> int:
        self._count += 1
        return 1 << self._count

    def note(self, table: dict[int, tuple[Any, int]], value: Any) -> None:
        """The value is kept, so that no other takes its id."""
        table[id(value)] = value, self.current | self.of(table, value)

    def spread(self, since: int, doubts: int) -> None:
        """What was changed rests on these too: an arm may be followed before the one that fails."""
        for value in self.changes[since:] if doubts else ():
            self.places[id(value)] = value, doubts | self.of(self.places, value)

    def change(self, value: Any) -> None:
        self.changes.append(value)
        if self.current:
            self.note(self.places, value)

    def variable(self, namespace: dict[str, Any], name: str) -> object:
        """What stands for a module's variable, which has no cell."""
        return self._globals.setdefault((id(namespace), name), object())

    def behind(self, result: Any) -> int:
        return self.of(self.results, result, self.current)

    def sure(self, hypotheses: Iterable[Any]) -> Iterator[Any]:
        """Those of them, and of their conjuncts, that rest on no doubt."""
        for one in hypotheses:
            if not self.behind(one):
                yield one
            elif id(one) in self.conjuncts:
                yield from self.sure(self.conjuncts[id(one)][1])

    @staticmethod
    def of(table: dict[int, tuple[Any, int]], value: Any, otherwise: int = 0) -> int:
        return table.get(id(value), (value, otherwise))[1]
