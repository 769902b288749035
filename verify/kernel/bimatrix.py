"""The extreme equilibria of a two-player game.

Strategies are labelled from 0, the first player's and then the second's. A player's mixed strategy
gives each label a non-negative value: an own strategy its probability, and an opponent's strategy
its regret, which is how far it falls short of a best reply. Two mixed strategies are an equilibrium
when each label has the value 0 under one of them, and an extreme one when their zeros fix them.
"""

from collections.abc import Collection
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb
from typing import Any, TypeAlias

from verify.kernel.long_numbers import long_rational, whole
from verify.kernel.normal_form import read_game
from verify.kernel.reading import fields, index, items, require

MAX_BASES = 5000
"""The most ways to try in listing the vertices of one face."""

Mixture: TypeAlias = tuple[Fraction, ...]


class _Polyhedron:
    """One player's mixed strategies. `rival[own][other]` is the opponent's payoff, scaled."""

    def __init__(self, own: range, other: range, rival: list[list[int]]) -> None:
        self.own, self.other = own, other
        self.rival = {
            i: dict(zip(other, row, strict=True)) for i, row in zip(own, rival, strict=True)
        }

    def zeros(self, mixture: Mixture) -> frozenset[int]:
        played = [
            (i, weight) for i, weight in zip(self.own, whole(mixture)[0], strict=True) if weight
        ]
        earns = {j: sum(weight * self.rival[i][j] for i, weight in played) for j in self.other}
        best = max(earns.values())
        unplayed = set(self.own).difference(i for i, _ in played)
        return frozenset(unplayed.union(j for j in self.other if earns[j] == best))

    def solve(self, zeros: Collection[int]) -> tuple[int, Mixture | None]:
        """The dimension that these zeros leave, and the point if they leave exactly one."""
        support = [i for i in self.own if i not in zeros]
        replies = [j for j in self.other if j in zeros]
        # The unknowns are the probabilities and the payoff of a best reply.
        rows = [[*(self.rival[i][j] for i in support), -1, 0] for j in replies]
        rows.append([*(1 for _ in support), 0, 1])
        rank, scale = 0, 1
        for column in range(len(support) + 1):  # Gauss-Jordan without fractions, after Bareiss
            found = next((r for r in range(rank, len(rows)) if rows[r][column]), None)
            if found is not None:
                top = rows.pop(found)
                rows = [
                    [
                        (a * top[column] - row[column] * b) // scale
                        for a, b in zip(row, top, strict=True)
                    ]
                    for row in rows
                ]
                rows.insert(rank, top)
                rank, scale = rank + 1, top[column]
        if rank <= len(support) or any(row[-1] for row in rows[rank:]):
            return len(support) + 1 - rank, None
        values = {i: Fraction(rows[r][-1], scale) for r, i in enumerate(support)}
        return 0, tuple(values.get(i, Fraction(0)) for i in self.own)

    def vertices(self, zeros: frozenset[int]) -> set[Mixture]:
        """Every vertex at which these labels are zero."""
        dimension, _ = self.solve(zeros)
        rest = [label for label in (*self.own, *self.other) if label not in zeros]
        require(comb(len(rest), dimension) <= MAX_BASES, "a face has too many bases to try")
        points = {self.solve(zeros.union(more))[1] for more in combinations(rest, dimension)}
        return {x for x in points if x is not None and min(x) >= 0 and zeros <= self.zeros(x)}

    def exclude(self, zeros: frozenset[int], weights: list[int]) -> frozenset[int]:
        """Weights w that add up to 0 give Σ w·regret + Σ (rival·w)·probability = 0.

        If no term is negative, each label with a positive coefficient is zero too.
        """
        require(sum(weights) == 0, "the weights do not add up to 0")
        terms = {j: weight for j, weight in zip(self.other, weights, strict=True) if weight}
        terms |= {
            i: sum(weight * self.rival[i][j] for j, weight in terms.items())
            for i in self.own
            if i not in zeros
        }
        require(all(terms[label] >= 0 for label in terms.keys() - zeros), "a term may be negative")
        return zeros.union(label for label, coefficient in terms.items() if coefficient)


def check_mixed(statement: Any, proof: Any) -> str:
    _, given, listed, components, complete = fields(
        statement, "kind", "game", "equilibria", "components", "complete"
    )
    game = read_game(given)
    m, n = items(game.shape, 2)
    first, second = (whole(payoffs)[0] for payoffs in game.payoffs)
    sides = (
        _Polyhedron(range(m), range(m, m + n), [second[i * n : (i + 1) * n] for i in range(m)]),
        _Polyhedron(range(m, m + n), range(m), [first[j::n] for j in range(n)]),
    )
    mixtures: tuple[dict[Mixture, int], dict[Mixture, int]] = {}, {}

    @cache
    def vertex(player: int, texts: tuple[str, ...]) -> tuple[int, frozenset[int]]:
        mixture = tuple(map(long_rational, texts))
        zeros = sides[player].zeros(mixture)
        require(
            min(mixture) >= 0 and sides[player].solve(zeros)[1] == mixture,
            "a listed strategy is no vertex of its player's best-response polyhedron",
        )
        return mixtures[player].setdefault(mixture, len(mixtures[player])), zeros

    pairs = []
    for equilibrium in items(listed):
        (x, left), (y, right) = (
            vertex(player, tuple(items(texts)))
            for player, texts in enumerate(items(equilibrium, 2))
        )
        require(len(left | right) == m + n, "a listed pair plays a strategy that is no best reply")
        pairs.append((x, y))
    require(len(set(pairs)) == len(pairs) > 0, "the list is empty or repeats an equilibrium")
    _check_components(pairs, components)
    require(type(complete) is bool, "complete is true or false")
    if not complete:
        fields(proof)
        return f"the {len(pairs)} listed are extreme equilibria of {game}; there may be others"
    _check_tree(sides, mixtures, set(pairs), items(*fields(proof, "steps")))
    return (
        f"the {len(pairs)} listed are all the extreme equilibria of {game}, "
        f"in {len(components)} connected component{'s' * (len(components) != 1)}"
    )


def _check_components(pairs: list[tuple[int, int]], components: object) -> None:
    """Equilibria that share a strategy lie on a segment of equilibria; nothing else connects."""
    groups = [[index(k, len(pairs)) for k in items(group)] for group in items(components)]
    require(sorted(k for group in groups for k in group) == list(range(len(pairs))), "no partition")
    leader: dict[tuple[int, int], tuple[int, int]] = {}

    def root(end: tuple[int, int]) -> tuple[int, int]:
        while leader.setdefault(end, end) != end:
            leader[end] = leader[leader[end]]
            end = leader[end]
        return end

    for x, y in pairs:
        leader[root((0, x))] = root((1, y))
    roots = [{root((0, pairs[k][0])) for k in group} for group in groups]
    require(
        all(len(found) == 1 for found in roots) and len(set().union(*roots)) == len(groups),
        "the components are wrong",
    )


def _check_tree(
    sides: tuple[_Polyhedron, _Polyhedron],
    mixtures: tuple[dict[Mixture, int], dict[Mixture, int]],
    pairs: set[tuple[int, int]],
    steps: list[Any],
) -> None:
    """Each open case is the labels known to be zero for each player. A step works on the last."""

    @cache
    def numbered(player: int, zeros: frozenset[int]) -> list[int | None]:
        return [mixtures[player].get(vertex) for vertex in sides[player].vertices(zeros)]

    cases: list[list[frozenset[int]]] = [[frozenset(), frozenset()]]
    for step in steps:
        require(bool(cases), "the proof goes on after its last case")
        case = cases.pop()
        if step is None:
            found = product(numbered(0, case[0]), numbered(1, case[1]))
            require(pairs.issuperset(found), "a pair of vertices is not listed")
        elif isinstance(step, list):
            player = index(items(step, 2)[0], 2)
            weights, _ = whole(map(long_rational, items(step[1])))
            case[player] = sides[player].exclude(case[player], weights)
            if not case[player].issuperset(sides[player].own):
                cases.append(case)
        else:
            label = index(step, len(sides[0].own) + len(sides[1].own))
            cases += [[case[0], case[1] | {label}], [case[0] | {label}, case[1]]]
    require(not cases, "a case is left open")
