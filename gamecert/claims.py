"""Your own claims: hypotheses and a goal over a plain Python function.

@claim()
def cheapest(x):
    return ForAll(given=[unit(x)], then=x * x + 1 - x >= Fraction(3, 4))

print(check(cheapest).proof)
assert_holds(cheapest)  # in a test
"""

from gamecert.audit import api
from gamecert.audit.api import *  # noqa: F403
from gamecert.prover.coordinates import Irrational
from gamecert.report.checked import Checked, assert_holds, check
from gamecert.report.proved import Proved, prove, prove_smtlib

__all__ = ["Checked", "Irrational", "Proved", "assert_holds", "check", "prove", "prove_smtlib"]
__all__ += api.__all__
