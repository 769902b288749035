"""From a root in floats to an exact one, or to an enclosure that the kernel can check."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import floor, prod
from typing import Any, NamedTuple

import numpy as np

from gamecert.core.compiled import sized
from gamecert.finite.mixtures import Equilibrium, Interval
from gamecert.finite.multiplayer.newton import newton
from gamecert.finite.normal_form import NormalForm, whole_numbers
from gamecert.finite.polymatrix.game import Array

TOLERANCE = 1e-9
"""Floats decide nothing that is closer than this."""

FINEST_GRID = 3 << 30
"""A probability that the equations leave free is chosen as a multiple of 1 / this."""

_DIGITS = 20


class Root(NamedTuple):
    """A point in floats, and what `newton` says about it."""

    point: Array
    tied: Array
    failure: float
    gains: Array
    jacobian: Array
    unknown: Array


class Refined(NamedTuple):
    """A root to many digits. Its `irrational` probabilities are rounded, and the others exact."""

    values: list[list[Fraction]]
    irrational: Array
    digits: int
    is_equilibrium: bool

    @property
    def point(self) -> Array:
        point = np.zeros(self.irrational.shape)
        for row, values in zip(point, self.values, strict=True):
            row[: len(values)] = values
        return point

    def enclosure(self, widened: Array | None = None) -> Equilibrium:
        """Intervals with the root near their simplex's centre, as the kernel's test needs."""
        loose = self.irrational if widened is None else self.irrational | widened
        grid, mixtures = 10 ** (self.digits + 4), []
        for values, marks in zip(self.values, loose.tolist(), strict=True):
            pairs = list(zip(values, marks, strict=False))
            lows = [Fraction(floor(x * grid) - 10**4, grid) if mark else x for x, mark in pairs]
            spare = Fraction(2 * 10**4 * sum(marks), grid)
            mixtures.append(
                tuple(Interval(x, x + spare) if m else x for x, m in zip(lows, marks, strict=False))
            )
        return tuple(mixtures)


class Payoffs:
    """Each player's payoffs in whole numbers, less the least that any reply earns there.

    `table` has the same in floats below 1: divided by 2 to the player's `bits`.
    """

    def __init__(self, game: NormalForm) -> None:
        self.shape, self.whole = np.array(game.shape), []
        for player in game.players:
            payoffs = np.array(game.whole_payoffs(player), object).reshape(game.shape)
            self.whole.append(payoffs - payoffs.min(axis=player, keepdims=True))
        self.bits = [int(payoffs.max()).bit_length() for payoffs in self.whole]
        pairs = zip(self.whole, self.bits, strict=True)
        self.table = np.array([payoffs.ravel() / (1 << bits) for payoffs, bits in pairs], float)

    def runner(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return sized(function, self.table.size * 8)

    def newton(self, start: Array, tied: Array, movable: Array) -> Root:
        point = start.copy()
        return Root(point, tied, *self.runner(newton)(self.table, self.shape, tied, movable, point))

    def best_replies(self, root: Root) -> Array:
        exists = np.arange(root.point.shape[1]) < self.shape[:, None]
        replies: Array = exists & (root.gains > -TOLERANCE)
        return replies

    def earnings(self, mixtures: Sequence[Any]) -> list[list[Any]]:
        """What each strategy earns, exactly."""
        vectors = [
            np.array(x[:count], object) for x, count in zip(mixtures, self.shape, strict=True)
        ]
        result = []
        for player, payoffs in enumerate(self.whole):
            for vector in vectors[:player]:
                payoffs = vector @ payoffs.reshape(len(vector), -1)
            for vector in vectors[:player:-1]:
                payoffs = payoffs.reshape(-1, len(vector)) @ vector
            result.append(payoffs.tolist())
        return result

    def exact(self, values: list[list[Fraction]]) -> Refined:
        weights, totals = zip(*map(whole_numbers, values), strict=True)
        holds = list(map(sum, weights)) == list(totals) and all(
            weight == 0 or (weight > 0 and payoff == max(payoffs))
            for mixture, payoffs in zip(weights, self.earnings(weights), strict=True)
            for weight, payoff in zip(mixture, payoffs, strict=True)
        )
        return Refined(values, np.zeros((len(values), self.shape.max()), bool), _DIGITS, holds)

    def refine(self, root: Root) -> Refined | None:
        """Newton's method in long fixed point, and then continued fractions.

        By Hadamard's bound, there are enough bits to recognise the solution of a linear system.
        """
        columns = np.flatnonzero(root.unknown)
        bits = 150 + 2 * (len(columns) - len(self.shape)) * (max(self.bits) + 4)
        one, inverse = 3 << bits, np.linalg.pinv(root.jacobian[:, columns])
        fixed = np.round(root.point * FINEST_GRID) * 2**20
        start = np.where(root.unknown, root.point * (3 << 50), fixed).astype(np.int64)
        x = start.ravel().astype(object) << bits - 50
        firsts, scale = root.tied.argmax(axis=1).tolist(), one ** (len(self.shape) - 1)
        for _ in range(bits // 8):
            mixtures = x.reshape(root.point.shape)
            gains = np.zeros(root.point.shape, object)  # in units of 1 / one
            for i, payoffs in enumerate(self.earnings(mixtures)):
                unit = scale << self.bits[i]
                gains[i, : len(payoffs)] = [(p - payoffs[firsts[i]]) * one // unit for p in payoffs]
                gains[i, firsts[i]] = sum(mixtures[i]) - one
            residual = np.where(root.tied, gains, 0).ravel()
            shift = int(abs(residual).max()).bit_length() - 50
            if shift < -40:
                break
            step = inverse @ (residual >> max(shift, 0)).astype(float)
            x[columns] -= np.array(list(map(round, step.tolist())), object) << max(shift, 0)
        else:
            return None
        noise, irrational, values = 1 << 45, np.zeros(root.point.shape, bool), []
        for i, count in enumerate(self.shape):
            weights = mixtures[i, :count]
            found = [_rational(weight, one, noise) for weight in weights]
            irrational[i, :count] = [value is None for value in found]
            pairs = zip(found, weights, strict=True)
            values.append([Fraction(w, one) if value is None else value for value, w in pairs])
        if not irrational.any():
            return self.exact(values)
        # An enclosure must be far narrower than any probability or gain that is not 0.
        least = min(size for size in map(abs, (*x, *gains.flat)) if size > noise)
        digits = max(_DIGITS, (bits - least.bit_length()) * 3 // 10 + 10)
        return Refined(values, irrational, digits, min(x) > -noise and gains.max() < noise)

    def neighbourhood(self, root: Root) -> Array | None:
        """Least probabilities, around a regular root, within which the kernel finds no other."""
        supports = [np.flatnonzero(own) for own in root.tied]
        radius, sizes = 1.0, [len(own) for own in supports]
        mixers = [i for i, size in enumerate(sizes) if size > 1]
        # With two mixers the equations are linear. Otherwise they are known by their coefficients.
        while len(mixers) > 2 and (contraction := self._contraction(root, supports, radius)) > 0.95:
            radius *= min(max(0.85 / contraction, 1e-3), 0.8)
            if radius < 1e-7:
                return None
        lower: Array = np.round((root.point - radius) * 2**40) / 2**40
        return np.where(root.tied, lower, 0)

    def _contraction(self, root: Root, supports: list[Array], radius: float) -> float:
        """What `interval_newton` in the kernel will find, in floats."""
        sizes, rows = [len(own) for own in supports], []
        simplices = [
            root.point[i, own] + radius * (len(own) * np.eye(len(own)) - 1)
            for i, own in enumerate(supports)
        ]
        for player, size in enumerate(sizes):
            values = self.table[player].reshape(self.shape)[np.ix_(*supports)]
            for other, simplex in enumerate(simplices):
                values = values.reshape(prod(sizes[:other]), sizes[other], -1)
                values = values if other == player else simplex @ values
            values = values.reshape(prod(sizes[:player]), size, -1)
            rows += [(values[:, [a] * size] - values[:, :1]).ravel() for a in range(1, size)]
        equations, slopes = np.array(rows), []
        for player, size in enumerate(sizes):
            values = equations.reshape(len(rows), prod(sizes[:player]), size, -1)
            changes = (values[:, :, [a] * size] - values[:, :, :1] for a in range(1, size))
            slopes += [change.reshape(len(rows), -1) for change in changes]
        jacobians = np.array(slopes).T
        errors = np.linalg.inv(jacobians.mean(axis=0)) @ jacobians - np.eye(len(rows))
        return float(abs(errors).sum(axis=2).max())


def _rational(top: int, bottom: int, noise: int) -> Fraction | None:
    """The first convergent within noise / bottom of top / bottom, if it is too short for chance."""
    (p, q), (earlier_p, earlier_q), most = (1, 0), (0, 1), 1 << bottom.bit_length() // 2 - 40
    # Euclid's remainders are the convergents' errors, times q and bottom.
    while q < most:
        whole, rest = divmod(top, bottom)
        p, q, earlier_p, earlier_q = whole * p + earlier_p, whole * q + earlier_q, p, q
        if q < most and rest < noise * q:
            return Fraction(p, q)
        top, bottom = bottom, rest
    return None
