"""Everything that a file of claims needs, from one import."""

from gamecert.audit.assumptions import Assumption
from gamecert.audit.claim import claim, theorem, unsettled
from gamecert.audit.statements import Certified, Exists, ForAll, Instances, Part, Simulation
from gamecert.audit.stating import Nat
from gamecert.follow.functions import (
    all_of,
    any_of,
    between,
    exact,
    exp,
    floor,
    if_else,
    implies,
    integer,
    integral,
    ln,
    real,
    run,
    sqrt,
    unit,
)
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import Formula, Real
from gamecert.prover.hints import Hint, fact, has_greatest, is_greatest, lemma, split, square

__all__ = [
    "Assumption", "CannotFollow", "Certified", "Exists", "ForAll", "Formula", "Hint", "Instances",
    "Nat",
    "Part", "Real", "Simulation", "all_of", "any_of", "between", "claim", "exact", "exp", "fact",
    "floor", "has_greatest", "if_else", "implies", "integer", "integral", "is_greatest", "lemma",
    "ln", "real", "run", "split", "sqrt", "square", "theorem", "unit", "unsettled",
]  # fmt: skip
