"""Many local searches at once, in floating point, for where a goal fails.

Each value comes with a bound on its rounding error, so that cancellation is not taken for a
counterexample.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from gamecert.kernel.syntax import Expr
from gamecert.prover.budget import Budget
from gamecert.prover.counterexample.balls import Unknown
from gamecert.prover.counterexample.equations import triangular
from gamecert.prover.problem import Problem, free_variables

Array: TypeAlias = Any

_MAX_EQUATIONS = 12  # Solving them is not counted as work, so it must be quick.
_SEARCHES = 384
_ROUNDING = 1e-15
_INFEASIBLE = -10.0  # A score below this says how far the hypotheses are from holding.
_USUAL = (0, 0, 1, 1, -1, 2, 0.5, 3, -2, 0.25, 10)


class Sample(NamedTuple):
    point: dict[str, Fraction]
    fails: bool  # or else the goal comes close to failing


class _Floats:
    """Values, each with its size: a number that its rounding error is proportional to."""

    def __init__(self, point: dict[str, Array], problem: Problem | None = None) -> None:
        self.operations = 0
        self.absolute: Array = False  # where a margin is not relative to the sizes
        self._known: dict[object, tuple[Array, Array]] = {n: (x, abs(x)) for n, x in point.items()}
        for name, term in problem.definitions if problem else ():
            self._known[name] = self.term(term)

    def margin(self, formula: Expr, truth: bool = True) -> Array:
        """From −1 to 1, and positive where the formula has this truth."""
        match formula:
            case ("not", operand):
                return self.margin(operand, not truth)
            case ("and" | "or" as connective, *operands):
                margins = [self.margin(operand, truth) for operand in operands]
                if (connective == "and") != truth:
                    return reduce(np.maximum, margins, np.float64(-1))
                least = reduce(np.minimum, margins, np.float64(1))
                shortfall = sum(np.minimum(margin, 0) for margin in margins) / max(len(margins), 1)
                return np.where(least > 0, least, shortfall)
        relation, left, right = formula
        self.operations += 2
        (a, a_size), (b, b_size) = self.term(left), self.term(right)
        gap = (b - a) / (a_size + b_size + 1e-300)
        if relation == "=":
            margin = (1e3 * _ROUNDING - abs(gap)) * (1 if truth else -1)
        else:
            margin = (gap + (_ROUNDING if relation == "<=" else -_ROUNDING)) * (1 if truth else -1)
        whole = margin * (a_size + b_size + 1e-300)
        margin = np.where(self.absolute, whole / (1 + abs(whole)), margin)
        return np.where(np.isfinite(margin + a_size + b_size), margin, -1)

    def term(self, expr: Expr) -> tuple[Array, Array]:
        key = expr if isinstance(expr, str) else id(expr)
        if key not in self._known:
            self.operations += 1
            self._known[key] = self._term(expr)
        return self._known[key]

    def _term(self, expr: Expr) -> tuple[Array, Array]:
        if isinstance(expr, str):
            number = np.float64(Fraction(expr))
            return number, abs(number)
        if expr[0] == "if":
            test, (a, s), (b, t) = self.margin(expr[1]) > 0, *map(self.term, expr[2:])
            return np.where(test, a, b), np.where(test, s, t)
        if expr[0] == "integral":
            raise Unknown
        operands = [self.term(operand) for operand in expr[1:]]
        match expr[0], *operands:
            case ("+", *_):
                return sum(a for a, _ in operands), sum(s for _, s in operands)
            case ("-", (a, s), (b, t)):
                return a - b, s + t
            case ("*", *_):
                a, s = operands[0] if operands else self.term("1")
                for b, t in operands[1:]:
                    a, s = a * b, s * abs(b) + t * abs(a)
                return a, s
            case ("/", (a, s), (b, t)):
                return (value := a / b), (s + t * abs(value)) / abs(b)
            case ("^", (a, s), (n, _)):
                lower = a ** max(int(n) - 1, 0)
                return a ** int(n), n * s * abs(lower) + (n == 0)
            case ("sqrt", (a, s)):
                return (value := np.sqrt(a)), s / (value + np.sqrt(s * _ROUNDING) + 1e-300)
            case ("ln", (a, s)):
                return (value := np.log(a)), abs(value) + s / a
            case ("exp", (a, s)):
                return (value := np.exp(a)), value * (1 + s)
            case ("pow", (a, s), (b, t)):
                value = np.where(a >= 0, a**b, np.nan)
                return value, value * (1 + np.where(a > 0, abs(b) * s / a + t * abs(np.log(a)), 0))
            case ("floor", (a, s)):
                return (value := np.floor(a + _ROUNDING * s)), abs(value)
        raise Unknown


class Sampler:
    def __init__(self, problem: Problem, seed: int = 0) -> None:
        self._problem, self._names = problem, problem.variables()
        self._given = ("and", *problem.hypotheses)
        self._random = np.random.default_rng(seed)
        equations = [f for f in _conjuncts(problem.failure()) if f[0] == "="]
        self._whole = [f[2] for f in equations if f[1] == ("floor", f[2]) and f[2] in self._names]
        self._equations = triangular(
            [
                ("-", *equation[1:])
                for equation in equations
                if "floor" not in repr(equation) and set(free_variables(equation)) <= {*self._names}
            ][:_MAX_EQUATIONS]
        )
        written = [float(Fraction(n)) for n in dict.fromkeys(_numbers(problem.failure()))]
        self._usual = np.array([*_USUAL, *written, *(-x for x in written)])
        self._cost = 0
        # Far out, a margin is small for no better reason than that the terms are large.
        self._homing = self._random.choice([0, 1, 3], _SEARCHES)
        self._absolute = self._random.random(_SEARCHES) < 0.4
        self._low, self._high = (np.full((len(self._names), 1), end) for end in (-np.inf, np.inf))
        for bound in _conjuncts(self._given):
            match bound:
                case ("<" | "<=", str(a), str(b)) if a in self._names and not b.isidentifier():
                    self._high[self._names.index(a)] = float(Fraction(b))
                case ("<" | "<=", str(a), str(b)) if b in self._names and not a.isidentifier():
                    self._low[self._names.index(b)] = float(Fraction(a))

    def samples(self, rounds: int, budget: Budget) -> Iterator[Sample]:
        """Points that seem to be counterexamples; and at the end, those that come closest."""
        points = self._fresh()
        scores, steps = self._scores(points), np.full(_SEARCHES, 0.3)
        for count in range(rounds):
            if count % 20 == 0 and (failing := np.flatnonzero(scores > 0)).size:
                scales = abs(np.log(abs(points[:, failing]) + 1e-3)).sum(axis=0)
                yield from (self._sample(points, k, True) for k in failing[scales.argsort()[:3]])
            budget.spend(self._cost)
            moved = self._moved(points, steps, scores)
            reached = self._scores(moved)
            better = reached > scores
            points, scores = np.where(better, moved, points), np.maximum(reached, scores)
            steps = np.clip(steps * np.where(better, 2, 0.85), 1e-14, 10)
        penalty = 1e-9 * abs(np.log(abs(points) + 1e-3)).sum(axis=0) + ~self._absolute
        for k in (penalty - np.minimum(scores, 0)).argsort()[:3]:
            if scores[k] > _INFEASIBLE:
                yield self._sample(points, k, scores[k] > 0)

    def doubtful(self) -> Iterator[dict[str, Fraction]]:
        """A few short points that meet the hypotheses, and at which the goal has no value."""
        points = self._fresh().round(1)
        values = _Floats(dict(zip(self._names, points, strict=True)), self._problem)
        either = np.maximum(*(values.margin(self._problem.goal, truth) for truth in (True, False)))
        doubted = (values.margin(self._given) > 0) & (either == -1)
        found = np.flatnonzero(np.broadcast_to(doubted, _SEARCHES))
        for k in found[abs(points[:, found]).sum(axis=0).argsort()[:5]]:
            yield {
                name: Fraction(str(x)) for name, x in zip(self._names, points[:, k], strict=True)
            }

    def _sample(self, points: Array, column: int, fails: bool) -> Sample:
        return Sample(dict(zip(self._names, map(Fraction, points[:, column]), strict=True)), fails)

    def _fresh(self) -> Array:
        random, shape = self._random, (len(self._names), _SEARCHES)
        spread = random.choice([0.3, 0.3, 1, 1, 3, 8, 25], _SEARCHES)
        signs = np.where(random.random(shape) < random.choice([0, 0.5], _SEARCHES), -1, 1)
        anywhere = signs * 10 ** (spread * random.normal(-0.2, 1, shape))
        a, b = random.choice(self._usual, (2, *shape))
        between = a + (b - a) * random.random(shape)
        return np.choose(random.choice([0, 0, 1, 2], _SEARCHES), [anywhere, between, a])

    def _moved(self, points: Array, steps: Array, scores: Array) -> Array:
        random, shape = self._random, points.shape
        noise = steps * random.normal(size=shape) * 10 ** random.normal(0, 0.5, _SEARCHES)
        leaders = scores.argsort()[-_SEARCHES // 4 :]
        a, b = (points[:, random.choice(leaders, _SEARCHES)] for _ in range(2))
        chosen = random.integers(shape[0], size=_SEARCHES) == np.arange(shape[0])[:, None]
        moves = [
            points + noise * abs(points),
            points + noise * abs(points),
            points + noise * abs(points).max(axis=0),
            points + noise * chosen * (abs(points) + 0.1),
            points * (1 + noise[0]),
            points + noise[0] * (a - b),
            # Inequalities are often sharpest on the boundary, or where variables are equal.
            np.where(chosen, random.choice(self._usual, shape), points),
            np.where(chosen, random.permutation(points), points),
            np.where(scores < _INFEASIBLE, a * (1 + noise), points + noise * chosen * points),
        ]
        return np.choose(random.integers(len(moves), size=_SEARCHES), moves)

    def _scores(self, points: Array) -> Array:
        """Positive at a counterexample. The points are first moved to meet bounds and equations."""
        outside = ((points < self._low) | (points > self._high)) & np.isfinite(
            self._high - self._low
        )
        inside = self._low + (self._high - self._low) * self._random.random(points.shape)
        np.copyto(points, inside, where=outside)
        point = dict(zip(self._names, points, strict=True))
        for name in self._whole:
            point[name].round(out=point[name])
        for name, function in self._equations:
            x = point[name]
            for _ in range(6):  # Newton's method
                step = 1e-7 * (abs(x) + 1e-3)
                here, there = _Floats(point | {name: np.stack([x, x + step])}).term(function)[0]
                x -= np.nan_to_num(here * step / (there - here), posinf=0, neginf=0)
        values = _Floats(point, self._problem)
        given = np.where(np.isfinite(points).all(axis=0), values.margin(self._given), -2)
        values.absolute = self._absolute
        failing = values.margin(self._problem.goal, False)
        self._cost = 1 + values.operations // 60 + len(self._equations)
        margin = np.where(given > 0, failing, given)
        scaled = np.nan_to_num(-margin * (1 + abs(points).max(axis=0)) ** self._homing, nan=1e9)
        return np.where(
            margin > 0, margin, -scaled / (1 + scaled) + (given <= 0) * (_INFEASIBLE - 1)
        )


def _conjuncts(formula: Expr) -> list[Expr]:
    return (
        [c for part in formula[1:] for c in _conjuncts(part)] if formula[0] == "and" else [formula]
    )


def _numbers(expr: Expr) -> list[str]:
    if isinstance(expr, str):
        return [] if expr.isidentifier() or len(expr) > 200 else [expr]
    return [number for operand in expr[1:] for number in _numbers(operand)]
