"""The formulas of Algorithm 1 and Corollary 1. Logarithms and roots are taken by the caller."""

from gamecert.core.formula import Scalar, jitable


@jitable
def squared_radius(log_horizon: Scalar, pulls: Scalar) -> Scalar:
    """The square of the confidence radius of an order that was bought `pulls` times."""
    return 12 * log_horizon / (pulls + 1)


@jitable
def zooming_index(mean: Scalar, radius: Scalar) -> Scalar:
    """One radius allows for the error of the mean, and one for the orders that it stands for."""
    return mean + 2 * radius


@jitable
def ucb_index(mean: Scalar, radius: Scalar) -> Scalar:
    """The baseline's index. There each order stands for itself alone."""
    return mean + radius


@jitable
def covers(lipschitz: Scalar, distance: Scalar, radius_squared: Scalar) -> Scalar:
    """Whether λ·distance ≤ radius, for λ ≥ 0 and a normalised Hamming distance."""
    return (lipschitz * distance) ** 2 <= radius_squared


@jitable
def is_close(lipschitz: Scalar, distance: Scalar, step: Scalar, gap: Scalar) -> Scalar:
    """The closeness assumption for one order, at `distance` from the dominant one; step = 1/k."""
    return lipschitz * (distance - step) <= gap and gap <= lipschitz * distance


@jitable
def scheduled_alpha(near_rate: Scalar, far_rate: Scalar) -> Scalar:
    """Corollary 1, from the rates k²·√(ln T / T) and k³·2^(3k/4)·ln²T / T."""
    return max(0, 1 - min(near_rate, far_rate))
