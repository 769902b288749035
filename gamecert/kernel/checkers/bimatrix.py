"""The extreme equilibria of a two-player game.

They are the pairs of vertices, one of each player's best-response polyhedron, at which every label
is zero for one of the two. A vertex is known by the labels that are zero at it.
"""

from functools import cache
from typing import Any

from gamecert.kernel.checkers.best_replies import Polyhedron, bits
from gamecert.kernel.checkers.long_numbers import long_rational, whole
from gamecert.kernel.checkers.normal_form import read_game
from gamecert.kernel.reading import fields, index, items, require


def check_mixed(statement: Any, proof: Any) -> str:
    _, given, listed, components, complete = fields(
        statement, "kind", "game", "equilibria", "components", "complete"
    )
    game = read_game(given)
    m, n = items(game.shape, 2)
    first, second = (whole(payoffs)[0] for payoffs in game.payoffs)
    sides = (
        Polyhedron(range(m), range(m, m + n), [second[j::n] for j in range(n)]),
        Polyhedron(range(m, m + n), range(m), [first[i * n : (i + 1) * n] for i in range(m)]),
    )
    number, every_label = cache(long_rational), bits(range(m + n))

    @cache
    def vertex(player: int, texts: tuple[str, ...]) -> int:
        weights, total = whole(map(number, texts))
        require(min(weights) >= 0 and sum(weights) == total, "a strategy is no distribution")
        return sides[player].vertex(weights)

    pairs = [
        (vertex(0, tuple(items(x, m))), vertex(1, tuple(items(y, n))))
        for x, y in map(items, items(listed))
    ]
    require(all(x | y == every_label for x, y in pairs), "a listed pair is no equilibrium")
    require(len(set(pairs)) == len(pairs) > 0, "the list is empty or repeats an equilibrium")
    _check_components(pairs, components)
    require(type(complete) is bool, "complete is true or false")
    if not complete:
        fields(proof)
        return (
            f"the pairs listed ({len(pairs)}) are extreme equilibria of {game}; there may be others"
        )
    steps, zeros = items(*fields(proof, "steps")), [0, 0]
    if items(steps[0])[0] == "exchange":
        # Every optimal strategy makes an equilibrium with the opponent's part of a listed one.
        require(game.is_constant_sum(), "only a constant-sum game's equilibria are exchangeable")
        x, y = pairs[index(items(steps[0], 2)[1], len(pairs))]
        steps, zeros = steps[1:], [every_label & ~y, every_label & ~x]
    _check_tree(sides, set(pairs), every_label, steps, zeros)
    return (
        f"the pairs listed ({len(pairs)}) are all the extreme equilibria of {game}, "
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
    sides: tuple[Polyhedron, Polyhedron],
    pairs: set[tuple[int, int]],
    every_label: int,
    steps: list[Any],
    start: list[int],
) -> None:
    """A case is the labels known to be zero for each player, and those known to be positive.

    The open cases cover every extreme equilibrium not yet seen listed. A step works on the last.
    """
    known = [{pair[player] for pair in pairs} for player in (0, 1)]

    @cache
    def vertices(player: int, zeros: int) -> list[int]:
        return [zeros] if zeros in known[player] else sides[player].vertices(zeros)

    cases = [(start, [0, 0])]
    for step in steps:
        require(bool(cases), "the proof goes on after its last case")
        (zeros, positive), (rule, *arguments) = cases.pop(), items(step)
        if rule == "split":  # The label is zero for this player, or else for the other.
            player, label = items(arguments, 2)
            bit = 1 << index(label, every_label.bit_length())
            otherwise = zeros.copy(), positive.copy()
            otherwise[0][1 - index(player, 2)] |= bit
            otherwise[1][player] |= bit
            zeros[player] |= bit
            cases += [otherwise, (zeros, positive)]
        elif rule == "exclude":
            player, texts = items(arguments, 2)
            weights, _ = whole(map(long_rational, items(texts)))
            zeros[player] = sides[index(player, 2)].exclude(zeros[player], weights)
            cases.append((zeros, positive))
        elif rule == "empty":
            player = index(items(arguments, 1)[0], 2)
            unplayable = zeros[player] & bits(sides[player].own) == bits(sides[player].own)
            require(unplayable or zeros[player] & positive[player] != 0, "a case is not empty")
        else:
            require(step == ["listed"], "unknown step")
            xs, ys = vertices(0, zeros[0]), vertices(1, zeros[1])
            found = ((x, y) for x in xs for y in ys if x | y == every_label)
            require(pairs.issuperset(found), "an extreme equilibrium is not listed")
    require(not cases, "a case is left open")
