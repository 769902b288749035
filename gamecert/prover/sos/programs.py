"""The numerical work on each system, done once: symmetric and repeated cases have equal systems."""

from dataclasses import dataclass, field
from math import comb

from gamecert.prover.budget import Budget
from gamecert.prover.sos.blocks import TooLarge, blocks, diagonal_blocks
from gamecert.prover.sos.charts import Summand, System
from gamecert.prover.sos.gram import Gram
from gamecert.prover.sos.samples import Samples
from gamecert.prover.sos.symmetry import identity, symmetries
from gamecert.prover.sos.zeros import Zero, off_grid, on_grid


@dataclass
class Record:
    """What is known of one system. Sums and their sizes go by how much they outweigh the target."""

    samples: Samples
    zeros: list[Zero] | None = None
    searched: bool = False  # for zeros off the grid
    sums: dict[int, list[Summand]] = field(default_factory=dict)
    combinations: dict[int, list[Summand]] = field(default_factory=dict)
    sizes: dict[int, int] = field(default_factory=dict)
    failed: set[tuple[str, int]] = field(default_factory=set)  # methods, and their efforts


class Programs:
    def __init__(self, budget: Budget, records: dict[str, Record]) -> None:
        self.budget, self._records = budget, records

    def record(self, system: System) -> Record:
        if system.key not in self._records:
            self.budget.spend(5 + sum(map(len, system.forms)) // 10)
            self._records[system.key] = Record(Samples(system))
        return self._records[system.key]

    def samples(self, system: System) -> Samples:
        return self.record(system).samples

    def vanishing_sum(self, system: System, extra: int, limit: int) -> list[Summand]:
        """It is empty if none is found. `limit` is on the entries of the Gram matrices."""
        record = self.record(system)
        if record.sizes.get(extra, 0) > limit:
            raise TooLarge
        if extra not in record.sums:
            if record.zeros is None:
                record.zeros = on_grid(record.samples)
            found, singular = self._solved(system, extra, limit, record)
            if singular and not found and not record.searched:
                record.searched = True
                self.budget.spend(20 + len(system.forms[0]) // 2)
                if more := off_grid(system, record.samples):
                    record.zeros += more
                    found, _ = self._solved(system, extra, limit, record)
            record.sums[extra] = found
        return record.sums[extra]

    def _solved(
        self, system: System, extra: int, limit: int, record: Record
    ) -> tuple[list[Summand], bool]:
        group = symmetries(system)
        record.sizes[extra] = limit + 1
        shape = blocks(system, group, extra, record.zeros or (), limit)
        self.budget.spend(1 + sum(len(block.monomials) ** 2 for block in shape) // 300)
        record.sizes[extra] = sum(comb(block.basis.nrows() + 1, 2) for block in shape)
        if record.sizes[extra] > limit:
            raise TooLarge
        gram = Gram(system, group, self.budget)
        return gram.vanishing_sum(shape) or [], gram.singular

    def combination(self, system: System, extra: int, limit: int) -> list[Summand]:
        """A vanishing sum with no squares. It is empty if none is found."""
        record = self.record(system)
        if extra not in record.combinations:
            shape = diagonal_blocks(system, extra, limit)
            self.budget.spend(len(shape) // 4)
            gram = Gram(system, [identity(system)], self.budget)
            record.combinations[extra] = gram.vanishing_sum(shape) or []
        return record.combinations[extra]
