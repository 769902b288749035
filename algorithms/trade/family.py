"""A finite distribution whose probabilities may be polynomials in one parameter, checked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from algorithms.trade.distribution import Atom
from algorithms.trade.polynomial import ZERO, Polynomial, common_name, polynomial
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt, rational
from gamecert.core.formula import Scalar
from gamecert.finite.floats import denoised

MAX_DIGITS = 1000
"""The longest common denominator of the valuations, and that of the probabilities."""

_TOO_LONG = 10**MAX_DIGITS


class AtomError(InputError):
    """The fault of one atom, so that a reader can name its line."""

    def __init__(self, position: int, cause: str) -> None:
        super().__init__(f"atom {position + 1}: {cause}")
        self.position, self.cause = position, cause


@dataclass(frozen=True)
class Family:
    """Distinct valuations in [0, 1], with probabilities that sum to 1 for every parameter value.

    `limits` are the ends of the parameter's range, on which no probability is negative. They are
    None unless every probability is linear in it.
    """

    atoms: tuple[Atom, ...]
    parameter: str | None
    limits: tuple[Fraction, Fraction] | None

    def set(self, value: object) -> "Family":
        """The distribution at one value of the parameter."""
        if self.parameter is None:
            raise InputError("the distribution has no parameter")
        number = rational(value)
        try:
            return family((s, b, weight.at(number)) for s, b, weight in self.atoms)
        except AtomError as error:
            seller, buyer, _ = self.atoms[error.position]
            place = f"for the valuations ({_brief(seller)}, {_brief(buyer)})"
            raise InputError(f"{place}, {error.cause}") from None


def family(distribution: Family | Iterable[Sequence[Scalar]]) -> Family:
    """Check rows of (seller, buyer, probability). Repeated valuations add up."""
    if isinstance(distribution, Family):
        return distribution
    weights: dict[tuple[Fraction, Fraction], Polynomial] = {}
    total, name, scales = ZERO, "", (1, 1)
    rows = list(distribution)
    valuations = denoised([value for seller, buyer, _ in rows for value in (seller, buyer)])
    for position, (_, _, probability) in enumerate(rows):
        seller, buyer = valuations[2 * position : 2 * position + 2]
        try:
            pair, weight = (rational(seller), rational(buyer)), polynomial(probability)
            scales = _scale(scales[0], pair), _scale(scales[1], weight.coefficients)
            _check(pair, weight)
            name = common_name(name, weight.name)
            weights[pair], total = weights.get(pair, ZERO) + weight, total + weight
        except InputError as error:
            raise AtomError(position, str(error)) from None
    if not weights:
        raise InputError("the distribution has no rows")
    if total != 1:
        hint = "" if total.name else "; fractions such as 1/3 are exact"
        raise InputError(f"the probabilities sum to {_brief(total)}, not 1{hint}")
    atoms = tuple(Atom(*pair, weight) for pair, weight in weights.items())
    return Family(atoms, name or None, _limits(list(weights.values())))


def _scale(scale: int, numbers: Sequence[Fraction]) -> int:
    scale = lcm(scale, *(number.denominator for number in numbers))
    if max(scale, *(abs(number.numerator) for number in numbers)) >= _TOO_LONG:
        raise InputError(f"the numbers need more than {MAX_DIGITS:,} digits over one denominator")
    return scale


def _check(pair: tuple[Fraction, Fraction], weight: Polynomial) -> None:
    for role, value in zip(("seller", "buyer"), pair, strict=True):
        if not 0 <= value <= 1:
            raise InputError(f"the {role}'s valuation {_brief(value)} is outside [0, 1]")
    if not weight.name and not 0 <= weight.coefficients[0] <= 1:
        raise InputError(f"the probability {_brief(weight)} is outside [0, 1]")


def _limits(weights: Sequence[Polynomial]) -> tuple[Fraction, Fraction] | None:
    lines = [weight.coefficients for weight in weights if weight.degree == 1]
    low = max((-constant / slope for constant, slope in lines if slope > 0), default=None)
    high = min((-constant / slope for constant, slope in lines if slope < 0), default=None)
    negative = any(weight.degree == 0 and weight.coefficients[0] < 0 for weight in weights)
    if negative or (low is not None and high is not None and low > high):
        raise InputError("at every value of the parameter, some probability is negative")
    if low is None or high is None or any(weight.degree > 1 for weight in weights):
        return None
    return low, high


def _brief(value: Fraction | Polynomial) -> str:
    return excerpt(str(value)).strip("'")
