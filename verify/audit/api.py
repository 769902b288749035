"""Everything that a file of claims needs, from one import."""

from verify.audit.assumptions import Assumption
from verify.audit.claim import claim, theorem, unsettled
from verify.audit.statements import Certified, Exists, ForAll, Instances, Part, Simulation
from verify.search.hints import Hint, fact, has_greatest, is_greatest, lemma, split, square
from verify.symbolic.functions import (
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
    sqrt,
    unit,
)
from verify.symbolic.runner import run
from verify.symbolic.term import CannotFollow, Formula, Real

__all__ = [
    "Assumption", "CannotFollow", "Certified", "Exists", "ForAll", "Formula", "Hint", "Instances",
    "Part", "Real", "Simulation", "all_of", "any_of", "between", "claim", "exact", "exp", "fact",
    "floor", "has_greatest", "if_else", "implies", "integer", "integral", "is_greatest", "lemma",
    "ln", "real", "run", "split", "sqrt", "square", "theorem", "unit", "unsettled",
]  # fmt: skip
