"""Propositional reasoning: what is known so far, closed under unit propagation.

A proposition is a positive integer and its negation is the negative. A conjunction is a
proposition too, tied to its members by clauses.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

from gamecert.kernel.work import spend

Clause: TypeAlias = tuple[int, ...]

TRUE, FALSE = 1, -1


class Logic:
    def __init__(self) -> None:
        # Each known literal, and the clause that forced it.
        self.known: dict[int, Clause] = {TRUE: (TRUE,)}
        self.conflict: Clause | None = None
        self.members: dict[int, tuple[int, ...]] = {}
        self._conjunctions: dict[frozenset[int], int] = {}
        self._clauses: list[Clause] = []
        self._containing: defaultdict[int, list[Clause]] = defaultdict(list)
        self._last = TRUE

    def proposition(self) -> int:
        self._last += 1
        return self._last

    def all_of(self, literals: Iterable[int]) -> int:
        distinct = dict.fromkeys(literals)
        if FALSE in distinct:
            return FALSE
        distinct.pop(TRUE, None)
        members = tuple(distinct)
        if len(members) <= 1:
            return members[0] if members else TRUE
        key = frozenset(members)
        if key not in self._conjunctions:
            both = self._conjunctions[key] = self.proposition()
            self.members[both] = members
            for member in members:
                self.axiom((-both, member))
            self.axiom((both, *(-member for member in members)))
        return self._conjunctions[key]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def implies(self, condition: int, consequence: int) -> int:
        return self.any_of((-condition, consequence))

    def axiom(self, clause: Clause) -> None:
        """Add a clause that is true at every point. It outlives any supposition."""
        self._clauses.append(clause)
        for literal in clause:
            self._containing[literal].append(clause)
        self._propagate([clause])

    def assume(self, literal: int) -> None:
        """Take a literal as known until the current supposition ends."""
        self._propagate([(literal,)])

    def knows(self, literal: int) -> bool:
        return literal in self.known or self.conflict is not None

    @contextmanager
    def supposing(self, *literals: int) -> Iterator[None]:
        """Assume the literals, and afterwards forget all that followed from them."""
        known, clauses, conflict = len(self.known), len(self._clauses), self.conflict
        try:
            for literal in literals:
                self.assume(literal)
            yield
        finally:
            while len(self.known) > known:
                self.known.popitem()
            self.conflict = conflict
            self._propagate(self._clauses[clauses:])

    def _propagate(self, pending: list[Clause]) -> None:
        known = self.known
        for clause in pending:  # The list grows as literals are forced.
            if self.conflict is not None:
                return
            if len(clause) >= 64:
                spend(len(clause) // 64)
            only = None
            for literal in clause:
                if -literal not in known:
                    if only is not None or literal in known:
                        break  # The clause forces nothing.
                    only = literal
            else:
                if only is None:
                    self.conflict = clause
                else:
                    known[only] = clause
                    spend(len(self._containing[-only]))
                    pending.extend(self._containing[-only])
