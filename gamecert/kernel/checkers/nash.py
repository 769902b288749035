"""Nash equilibria of any number of players, and the value of a constant-sum game.

An *enclosure* gives each strategy a probability, or an interval {"between": [low, high]}.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, product
from operator import sub
from typing import Any, NamedTuple

from gamecert.kernel.checkers.cells import Cell, Simplex, at_corners, interval_newton
from gamecert.kernel.checkers.long_numbers import long_rational, whole
from gamecert.kernel.checkers.normal_form import Game, read_game
from gamecert.kernel.reading import fields, index, items, require

Bounds = list[list[tuple[Fraction, Fraction]]]


class Root(NamedTuple):
    """With just this support and at least these probabilities, no equilibrium is unlisted."""

    support: list[set[int]]
    lower: list[list[Fraction]]


class Payoffs:
    """Each player's payoffs, times the least common multiple of their denominators."""

    def __init__(self, game: Game) -> None:
        self.shape, self.players = game.shape, range(len(game.shape))
        self.tables, self.scales = zip(*map(whole, game.payoffs), strict=True)
        self._by_strategy = [
            list(zip(*(table[s.start : s.stop : s.step] for s in game.lines(player)), strict=True))
            for player, table in enumerate(self.tables)
        ]

    def enclosure(self, value: object) -> tuple[Bounds, Cell]:
        """The intervals, and a cell within them."""
        bounds, cell = [], []
        for mixture, count in zip(items(value, len(self.shape)), self.shape, strict=True):
            bounds.append(list(map(_interval, items(mixture, count))))
            free = [a for a, (low, high) in enumerate(bounds[-1]) if low != high]
            cell.append(Simplex.above([low for low, _ in bounds[-1]], free))
            fits = all(cell[-1].bounds(a)[1] <= bounds[-1][a][1] for a in free)
            require(fits, "an interval is too short to take up what the others leave")
        return bounds, cell

    def earnings(self, cell: Cell, player: int) -> list[list[int]]:
        """What each strategy earns at each corner."""
        own = [[1]] * len(cell[player].vertices)
        return [at_corners(cell, player, list(part), own) for part in self._by_strategy[player]]

    def gains(self, cell: Cell, player: int, strategy: int) -> list[list[int]]:
        """The same, less what one strategy earns."""
        earnings = self.earnings(cell, player)
        return [list(map(sub, values, earnings[strategy])) for values in earnings]

    def equilibrium(self, cell: Cell) -> int:
        """Shows that the cell holds an equilibrium. If the result is positive, it holds a
        continuum of them.
        """
        equations = []
        for player, (vertices, _) in enumerate(cell):
            require(min(map(min, vertices)) >= 0, "a probability may be negative")
            used = list(map(any, zip(*vertices, strict=True)))
            gains = self.gains(cell, player, used.index(True))
            # A strategy must tie with that one, unless it is unplayed and nowhere earns more.
            equations += [g for g, own in zip(gains, used, strict=True) if own or max(g) > 0]
        parameters, solved = interval_newton(cell, equations)
        require(solved, "an enclosure is not shown to hold an equilibrium")
        return parameters


def check_nash(statement: Any, proof: Any) -> str:
    _, given, listed, complete, continuum = fields(
        statement, "kind", "game", "equilibria", "complete", "continuum"
    )
    require(type(complete) is type(continuum) is bool, "complete and continuum are true or false")
    require(not (complete and continuum), "a continuum has no complete list")
    payoffs = Payoffs(game := read_game(given))
    enclosures = [payoffs.enclosure(entry) for entry in items(listed)]
    require(bool(enclosures), "the list is empty")
    by_support: dict[tuple[bool, ...], list[list[tuple[Fraction, Fraction]]]] = {}
    for bounds, cell in enclosures:
        payoffs.equilibrium(cell)
        flat = [interval for mixture in bounds for interval in mixture]
        require(all(low > 0 or high == 0 for low, high in flat), "an interval reaches 0")
        by_support.setdefault(tuple(low > 0 for low, _ in flat), []).append(flat)
    for alike in by_support.values():
        for first, second in combinations(alike, 2):
            apart = any(a[1] < b[0] or b[1] < a[0] for a, b in zip(first, second, strict=True))
            require(apart, "two enclosures overlap")
    found = f"each of the enclosures listed ({len(listed)}) holds"
    if complete:
        roots, steps = fields(proof, "roots", "steps")
        cells = [cell for _, cell in enclosures]
        _check_tree(
            payoffs, cells, [_root(payoffs, root, cells) for root in items(roots)], items(steps)
        )
        return f"{found} exactly one Nash equilibrium of {game}, and there are no others"
    if continuum:
        _, cell = payoffs.enclosure(*fields(proof, "continuum"))
        require(payoffs.equilibrium(cell) > 0, "no continuum is shown")
        return f"{found} a Nash equilibrium of {game}, which has infinitely many"
    fields(proof)
    return f"{found} a Nash equilibrium of {game}; there may be others"


def check_value(statement: Any, proof: Any) -> str:
    """In a two-player constant-sum game, every equilibrium pays the first player the same."""
    _, given, equilibrium, value = fields(statement, "kind", "game", "equilibrium", "value")
    fields(proof)
    game = read_game(given)
    require(game.is_constant_sum(), "this is no two-player constant-sum game")
    payoffs = Payoffs(game)
    _, cell = payoffs.enclosure(equilibrium)
    require(all(len(simplex.vertices) == 1 for simplex in cell), "the strategies must be exact")
    payoffs.equilibrium(cell)
    (best,) = max(payoffs.earnings(cell, 0))
    scale = payoffs.scales[0] * cell[0].total * cell[1].total
    require(Fraction(best, scale) == long_rational(value), "the value is wrong")
    return f"the strategies listed are optimal in {game}, whose value is exactly {value}"


def _interval(value: object) -> tuple[Fraction, Fraction]:
    if isinstance(value, str):
        return (long_rational(value),) * 2
    low, high = map(long_rational, items(fields(value, "between")[0], 2))
    require(low < high, "an interval must have a length")
    return low, high


def _root(payoffs: Payoffs, entry: object, listed: list[Cell]) -> Root:
    """An equilibrium with a given support solves its equations. In a neighbourhood these have at
    most one root. That lies in an enclosure, and is a listed equilibrium or none on this support.
    """
    around, at = fields(entry, "around", "at")
    root = Root([], [])
    for texts, count in zip(items(around, len(payoffs.shape)), payoffs.shape, strict=True):
        root.support.append({a for a, text in enumerate(items(texts, count)) if text is not None})
        root.lower.append([long_rational("0" if text is None else text) for text in texts])
    require(all(root.support), "a player has no strategy")
    near = list(map(Simplex.above, root.lower, map(sorted, root.support)))
    _, cell = payoffs.enclosure(at)
    require(_within(cell, root), "a root is outside its neighbourhood")

    def gains(region: Cell) -> list[tuple[bool, list[int]]]:
        return [
            (a in support, values)
            for player, support in enumerate(root.support)
            for a, values in enumerate(payoffs.gains(region, player, min(support)))
        ]

    parameters, _ = interval_newton(near, [values for played, values in gains(near) if played])
    require(parameters == 0, "a neighbourhood may hold several roots")
    there = gains(cell)
    _, solved = interval_newton(cell, [values for played, values in there if played])
    require(solved, "an enclosure is not shown to hold a root")
    unplayed = (cell[i].bounds(a)[1] <= 0 for i in payoffs.players for a in root.support[i])
    beaten = (min(values) > 0 for _, values in there)
    require(cell in listed or any(unplayed) or any(beaten), "an equilibrium is not listed")
    return root


def _within(cell: Cell, root: Root) -> bool:
    return all(
        weight * low.denominator >= low.numerator * total if a in support else weight == 0
        for (vertices, total), support, lower in zip(cell, *root, strict=True)
        for vertex in vertices
        for a, (weight, low) in enumerate(zip(vertex, lower, strict=True))
    )


def _check_tree(payoffs: Payoffs, listed: list[Cell], roots: list[Root], steps: list[Any]) -> None:
    """A case is a cell, and for each player some strategies that have positive probability.

    The open cases cover every equilibrium that is not listed. A step works on the last.
    """
    supports = list(map(_support, listed))
    everything = [Simplex.above([Fraction(0)] * count, range(count)) for count in payoffs.shape]
    cases: list[tuple[Cell, list[set[int]]]] = [(everything, [set() for _ in everything])]
    for step in steps:
        require(bool(cases), "the proof goes on after its last case")
        (cell, played), (rule, *arguments) = cases.pop(), items(step)
        if rule == "exclude":
            _exclude(payoffs, cell, played, items(items(arguments, 1)[0]))
            continue
        if rule == "root":
            root = roots[index(items(arguments, 1)[0], len(roots))]
            require(played == root.support and _within(cell, root), "a case is not near its root")
            continue
        if rule == "unique":
            require(played == _support(cell) and played in supports, "no such support is listed")
            at_most_one(payoffs, played, items(items(arguments, 1)[0]))
            continue
        player = index(arguments[0], len(cell))
        vertices, total = cell[player]
        if rule == "play":  # First the strategy is unplayed, and then it is played.
            a = index(items(arguments, 2)[1], payoffs.shape[player])
            cases.append((cell, _with(played, player, played[player] | {a})))
            if face := [vertex for vertex in vertices if vertex[a] == 0]:
                cases.append((_with(cell, player, Simplex(face, total)), played))
        else:
            require(rule == "bisect", "unknown step")
            ends = (index(end, len(vertices)) for end in items(arguments, 3)[1:])
            cases += [
                (_with(cell, player, half), played) for half in cell[player].halves(*ends)[::-1]
            ]
    require(not cases, "a case is left open")


def at_most_one(payoffs: Payoffs, played: list[set[int]], terms: list[Any]) -> None:
    """Shows that at most one equilibrium has just this support.

    Every vertex of the support's cell counts. So if the terms' sums are nowhere negative, each
    term's mean is 0 at such an equilibrium, and the strategy that it switches to is a best reply.
    """
    zeros = ([Fraction(0)] * count for count in payoffs.shape)
    cell, tied = list(map(Simplex.above, zeros, map(sorted, played))), list(map(set, played))
    if terms:
        _sums(payoffs, cell, played, terms)
    for player, _, _, new, _ in terms:
        tied[player].add(new)
    gains = [payoffs.gains(cell, player, min(own)) for player, own in enumerate(played)]
    equations = [gains[player][a] for player, own in enumerate(tied) for a in sorted(own)]
    require(interval_newton(cell, equations)[0] == 0, "a support may have several equilibria")


def _exclude(payoffs: Payoffs, cell: Cell, played: list[set[int]], terms: list[Any]) -> None:
    sums = _sums(payoffs, cell, played, terms)
    if min(sums) == 0:
        # Some vertex that uses a played strategy counts. Take one such strategy for each player.
        corners = product(*(simplex.vertices for simplex in cell))
        zeros = [corner for corner, value in zip(corners, sums, strict=True) if value == 0]
        choices = product(*(own or (None,) for own in played))
        require(
            any(not any(_uses(corner, choice) for corner in zeros) for choice in choices),
            "the terms may add up to 0",
        )


def _sums(payoffs: Payoffs, cell: Cell, played: list[set[int]], terms: list[Any]) -> list[int]:
    """A term is a weight on the gain from leaving a strategy, at one of the player's vertices.

    Wherever that vertex counts, the strategy is played, and so at an equilibrium the term is not
    positive. Then no weighted mean of the corners' sums can be positive at one.
    """
    weights = [[[0] * len(vertex) for vertex in vertices] for vertices, _ in cell]
    for term in terms:
        player, vertex, old, new, weight = items(term, 5)
        vertices = cell[index(player, len(cell))].vertices
        row = weights[player][index(vertex, len(vertices))]
        is_used = vertices[vertex][index(old, len(row))] > 0
        require(is_used or old in played[player], "a strategy that is left may be unplayed")
        require(
            (exact := long_rational(weight)).denominator == 1 and exact.numerator > 0,
            "a weight is a positive integer",
        )
        row[index(new, len(row))] += exact.numerator
        row[old] -= exact.numerator
    parts = [
        at_corners(cell, player, payoffs.tables[player], own)
        for player, own in enumerate(weights)
        if any(map(any, own))
    ]
    sums = list(map(sum, zip(*parts, strict=True)))
    require(bool(sums) and min(sums) >= 0, "the terms add up to less than 0 at a corner")
    return sums


def _support(cell: Cell) -> list[set[int]]:
    return [{a for vertex in vertices for a, w in enumerate(vertex) if w} for vertices, _ in cell]


def _uses(corner: Sequence[list[int]], choice: Sequence[int | None]) -> bool:
    return all(a is None or vertex[a] > 0 for vertex, a in zip(corner, choice, strict=True))


def _with(values: list[Any], place: int, value: object) -> list[Any]:
    return [*values[:place], value, *values[place + 1 :]]
