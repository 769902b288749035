"""Everything that a file of claims needs, from one import."""

from gamecert.audit.assumptions import Assumption
from gamecert.audit.claim import claim, theorem, unsettled
from gamecert.audit.hinting import instance, invariant, termwise, use, witness
from gamecert.audit.statements import Certified, Exists, ForAll, Instances, Part, Simulation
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
    ln,
    real,
    run,
    sqrt,
    unit,
)
from gamecert.follow.library.unbounded import Function, Nat, Seq
from gamecert.follow.quantifiers import for_all, for_some, integral
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import Formula, Real
from gamecert.prover.hints import Hint, fact, has_greatest, is_greatest, lemma, split, square

__all__ = [
    "Assumption", "CannotFollow", "Certified", "Exists", "ForAll", "Formula", "Function", "Hint",
    "Instances", "Nat", "Part", "Real", "Seq", "Simulation", "all_of", "any_of", "between", "claim",
    "exact", "exp", "fact", "floor", "for_all", "for_some", "has_greatest", "if_else", "implies",
    "instance", "integer", "integral", "invariant", "is_greatest", "lemma", "ln", "real", "run",
    "split", "sqrt", "square", "termwise", "theorem", "unit", "unsettled", "use", "witness",
]  # fmt: skip
