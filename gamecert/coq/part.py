"""What an exporter makes of a certificate's statement."""

from typing import NamedTuple

BY_COMPUTING = "vm_cast_no_check (eq_refl true)."
"""Proves `test = true`. The test is run once, by `Qed`."""


class Part(NamedTuple):
    """A proposition, then definitions for its proof, and the proof. Only the first is trusted."""

    proposition: str
    hints: str
    script: str
    vocabulary: str = "Notions"  # the module that defines the proposition's words
    checker: str = "Facts"
    caption: str = ""
    cited: str = ""  # a module of lemmas that the proof uses
    omitted: tuple[str, ...] = ()  # what the statement says beyond the proposition


class NotExported(Exception):
    """The statement is of a kind or a size that is not put to Coq."""


class PartlyExported(NotExported):
    """`source` proves less than the statement says, so it can earn no mark."""

    def __init__(self, source: str, omitted: list[str]) -> None:
        super().__init__(f"the kernel alone checks {', and '.join(dict.fromkeys(omitted))}")
        self.source = source


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise NotExported(f"too large for Coq: the limit is {limit:,} {what}")
