"""The mixture of three eight-point distributions that makes exploring costly (Theorem 6)."""

from fractions import Fraction

import numpy as np

from algorithms.trade.draws import weighted_index
from algorithms.trade.levels import Array
from algorithms.trade.valuations import Valuations, from_pairs
from gamecert.core.formula import Scalar, jitable
from instances.trade.eight_point import eight_point
from instances.trade.shift import shift_pairs


@jitable
def printed_epsilon(cube_root: Scalar) -> Scalar:
    """Lemma 4's ε as printed, where `cube_root` is T^⅓."""
    return 1 / (8 * cube_root)


@jitable
def repaired_epsilon(cube_root: Scalar) -> Scalar:
    """The ε for which the repaired proof goes through, where `cube_root` is T^⅓."""
    return 1 / (12 * cube_root)


@jitable
def scenario(epsilon: Scalar, draw: Scalar) -> Scalar:
    """The perturbation of a whole sequence: 0, ε or −ε, each with probability 1/3."""
    if 3 * draw < 1:
        return 0 * epsilon
    return epsilon if 3 * draw < 2 else -epsilon


def mixture_valuations(
    epsilon: Fraction, scenario_draw: Scalar, shift_draw: Fraction | None, draws: Array
) -> Valuations:
    """Theorem 6's sequence, from uniform draws: two at the start, then one a round.

    With None for the shift it is Lemma 4's, which is neither halved nor shifted.
    """
    atoms = eight_point(scenario(epsilon, scenario_draw))
    pairs = [(atom.seller, atom.buyer) for atom in atoms]
    support = from_pairs(pairs if shift_draw is None else shift_pairs(pairs, shift_draw))
    probabilities = np.array([atom.probability for atom in atoms], draws.dtype)
    return support.take(weighted_index(probabilities, draws))
