"""From a root in floats to an exact one, or to an enclosure that the kernel can check."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import compress
from math import floor
from typing import Any, NamedTuple

import numpy as np

from gamecert.core.compiled import sized
from gamecert.finite.mixtures import Equilibrium, Interval
from gamecert.finite.multiplayer.contraction import contraction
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
        self._runners: dict[object, Callable[..., Any]] = {}
        self.bits = [int(payoffs.max()).bit_length() for payoffs in self.whole]
        pairs = zip(self.whole, self.bits, strict=True)
        self.table = np.array([payoffs.ravel() / (1 << bits) for payoffs, bits in pairs], float)

    def runner(self, function: Callable[..., Any]) -> Callable[..., Any]:
        if self._runners.get(function, function) is function:
            self._runners[function] = sized(function, self.table.size * 8, uniform=True)
        return self._runners[function]

    def newton(self, start: Array, tied: Array, movable: Array) -> Root:
        point = start.copy()
        return Root(point, tied, *self.runner(newton)(self.table, self.shape, tied, movable, point))

    def best_replies(self, root: Root) -> Array:
        exists = np.arange(root.point.shape[1]) < self.shape[:, None]
        replies: Array = exists & (root.gains > -TOLERANCE)
        return replies

    def earnings(self, mixtures: Sequence[Any]) -> list[list[Any]]:
        """What each strategy earns, exactly."""
        vectors = [np.array(own, object) for own in mixtures]
        return [_replies(table, vectors[:i], vectors[:i:-1]) for i, table in enumerate(self.whole)]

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
        one, rows = 3 << bits, np.flatnonzero(root.tied)
        invert = np.linalg.inv if len(rows) == len(columns) else np.linalg.pinv
        inverse = invert(root.jacobian[np.ix_(rows, columns)])
        fixed = np.round(root.point * FINEST_GRID) * 2**20
        start = np.where(root.unknown, root.point * (3 << 50), fixed).astype(np.int64)
        x = start.ravel().astype(object) << bits - 50
        mixtures, gains = x.reshape(root.point.shape), np.zeros(root.point.shape, object)
        # A player who has a single strategy is fixed in the others' tables beforehand.
        firsts, mixes = root.tied.argmax(axis=1).tolist(), (root.tied.sum(axis=1) > 1).tolist()
        vectors = [own[:count] for own, count in zip(mixtures, self.shape, strict=True)]
        tables = [
            table[tuple(slice(None) if mixes[j] or j == i else a for j, a in enumerate(firsts))]
            for i, table in enumerate(self.whole)
        ]
        units = [
            one ** (sum(mixes) - mix) << own for mix, own in zip(mixes, self.bits, strict=True)
        ]
        for _ in range(bits // 8):
            for i, table in enumerate(tables):
                before, after = compress(vectors[:i], mixes), compress(vectors[:i:-1], mixes[::-1])
                payoffs = _replies(table, before, after)
                gains[i, : len(payoffs)] = [
                    (p - payoffs[firsts[i]]) * one // units[i] for p in payoffs
                ]
                gains[i, firsts[i]] = sum(vectors[i]) - one  # Gains too are in units of 1 / one.
            residual = gains[root.tied]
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
        # With two mixers the equations are linear. Otherwise they are known by their coefficients.
        radius, curved = 1.0, (root.tied.sum(axis=1) > 1).sum() > 2
        given = self.table, self.shape, root.tied, root.point
        while curved and (norm := self.runner(contraction)(*given, radius)) > 0.95:
            radius *= min(max(0.85 / norm, 1e-3), 0.8)
            if radius < 1e-7:
                return None
        lower: Array = np.round((root.point - radius) * 2**40) / 2**40
        return np.where(root.tied, lower, 0)


def _replies(table: Array, before: Iterable[Array], after: Iterable[Array]) -> list[Any]:
    """Sum out the table's first axes and, from the last inwards, its last ones."""
    for vector in before:
        table = vector.dot(table.reshape(len(vector), -1))
    for vector in after:
        table = table.reshape(-1, len(vector)).dot(vector)
    return list(table)


def _rational(top: int, bottom: int, noise: int) -> Fraction | None:
    """The first convergent within noise / bottom of top / bottom, if it is too short for chance."""
    # Euclid's remainders are the convergents' errors, times their denominators q and bottom.
    q, earlier, previous, error = 1, 0, bottom, top % bottom
    longest = 1 << bottom.bit_length() // 2 - 40
    while q < longest:
        if error < noise * q:
            return Fraction((top * q + bottom // 2) // bottom, q)
        whole, rest = divmod(previous, error)
        q, earlier, previous, error = whole * q + earlier, q, error, rest
    return None
