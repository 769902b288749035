"""Exports mixed and correlated equilibria as statements about real numbers.

What is written here is trusted, like the statement printer. The proofs are searched for afresh.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import Any

from gamecert.coq.part import NotExported, Part, require_at_most
from gamecert.coq.real import export_real
from gamecert.follow.functions import all_of, any_of, exact, implies, real
from gamecert.follow.term import Formula, Real
from gamecert.kernel.checkers.long_numbers import long_rational
from gamecert.prover.decide import Problem, decide

MAX_CORRELATED_PROFILES = 36
MAX_MIXED_STRATEGIES = 10
_EFFORT = 600_000


def _always(caption: str, given: Iterable[Formula], then: Formula) -> Part:
    return _part(caption, Problem(tuple(h.expr for h in given), then.expr, effort=_EFFORT), True)


def _sometimes(caption: str, such_that: Formula, witness: Mapping[str, Fraction]) -> Part:
    return _part(caption, Problem((), (~such_that).expr, guess=witness), False)


def _part(caption: str, problem: Problem, holds: bool) -> Part:
    found = decide(problem)
    if found.holds is not holds or found.certificate is None:
        raise NotExported(f"no proof was found of: {caption} {found.reason}".strip())
    [part] = export_real(found.certificate["statement"], found.certificate["proof"])
    return part._replace(caption=caption)


def _payoffs(game: Any) -> list[dict[tuple[int, ...], Real]]:
    profiles = list(product(*map(range, game["shape"])))
    return [dict(zip(profiles, _numbers(table), strict=True)) for table in game["payoffs"]]


def _numbers(texts: Iterable[str]) -> list[Real]:
    return [exact(long_rational(text)) for text in texts]


def _total(terms: Iterable[Real]) -> Real:
    return sum(terms, exact(0))


def _distribution(chances: Sequence[Real]) -> list[Formula]:
    return [*(chance >= 0 for chance in chances), _total(chances) == 1]


def export_correlated(statement: Any, proof: Any) -> Iterator[Part]:
    """`p_a_b` is the chance that the players are advised to play a and b."""
    shape = statement["game"]["shape"]
    require_at_most(prod(shape), MAX_CORRELATED_PROFILES, "profiles")
    payoffs = _payoffs(statement["game"])
    names = {s: "_".join(map(str, ("p", *s))) for s in payoffs[0]}
    p = {s: real(name) for s, name in names.items()}
    stable = _distribution([*p.values()])
    for i, u in enumerate(payoffs):
        own = range(shape[i])
        for new, advised in product(own, [own] if statement["coarse"] else [[a] for a in own]):
            gains = (p[s] * (u[*s[:i], new, *s[i + 1 :]] - u[s]) for s in p if s[i] in advised)
            stable.append(_total(gains) <= 0)
    welfare = _total(p[s] * _total(u[s] for u in payoffs) for s in p)
    ends = _numbers([statement["min_welfare"], statement["max_welfare"]])
    between = (ends[0] <= welfare) & (welfare <= ends[1])
    yield _always("Every equilibrium has its welfare in the range.", stable, between)
    for side, end in zip(("min", "max"), ends, strict=True):
        point = dict(
            zip(names.values(), map(long_rational, proof[side]["distribution"]), strict=True)
        )
        yield _sometimes(f"One attains the {side}imum.", all_of(stable) & (welfare == end), point)


def export_mixed(statement: Any, proof: Any) -> Iterator[Part]:
    """x and y are the mixed strategies, and u and v the most that each player can earn.

    The slacks are the chances and the regrets. An equilibrium is extreme if no other pair of
    strategies has every zero slack that it has. So if each equilibrium's zeros are among those of
    a listed one, every extreme equilibrium is listed.
    """
    m, n = statement["game"]["shape"]
    require_at_most(m + n, MAX_MIXED_STRATEGIES, "strategies of the two players together")
    first, second = _payoffs(statement["game"])

    def slacks(x: Sequence[Any], y: Sequence[Any], u: Any, v: Any) -> list[Real]:
        regrets = [u - _total(first[i, j] * y[j] for j in range(n)) for i in range(m)]
        regrets += [v - _total(second[i, j] * x[i] for i in range(m)) for j in range(n)]
        return [*x, *y, *regrets]

    def feasible(slack: list[Real]) -> list[Formula]:
        chances = [*_distribution(slack[:m]), *_distribution(slack[m : m + n])]
        return [*chances, *(regret >= 0 for regret in slack[m + n :])]

    def complementary(slack: list[Real]) -> list[Formula]:
        return [(slack[k] == 0) | (slack[m + n + k] == 0) for k in range(m + n)]

    def known(x: list[Real], y: list[Real]) -> list[Real]:
        u, v = (_total(t[i, j] * x[i] * y[j] for i, j in t) for t in (first, second))
        return slacks(x, y, u, v)

    def zeros_among(some: list[Real], more: list[Real]) -> Formula:
        return all_of(implies(a == 0, b == 0) for a, b in zip(some, more, strict=True))

    x, y = [real(f"x{i}") for i in range(m)], [real(f"y{j}") for j in range(n)]
    free = slacks(x, y, real("u"), real("v"))
    pairs = [(_numbers(left), _numbers(right)) for left, right in statement["equilibria"]]
    listed = [known(*pair) for pair in pairs]
    checks = (check for slack in listed for check in (*feasible(slack), *complementary(slack)))
    yield _always("The listed pairs are equilibria.", [], all_of(checks))
    fixed = (implies(zeros_among(slack, free), _equal(x + y, slack[: m + n])) for slack in listed)
    yield _always("Each is extreme: its zero slacks fix it.", feasible(free), all_of(fixed))
    yield _always(
        "They are distinct, and those that share a strategy form the components.",
        [],
        _components(pairs, statement["components"]),
    )
    if statement["complete"]:
        yield _always(
            "No other is extreme: each equilibrium's zero slacks are zero at a listed one.",
            [*feasible(free), *complementary(free)],
            any_of(zeros_among(free, slack) for slack in listed),
        )


def _equal(left: Sequence[Real], right: Sequence[Real]) -> Formula:
    return all_of(a == b for a, b in zip(left, right, strict=True))


def _components(pairs: list[tuple[list[Real], list[Real]]], components: list[list[int]]) -> Formula:
    def share(k: int, j: int) -> Formula:
        return _equal(pairs[k][0], pairs[j][0]) | _equal(pairs[k][1], pairs[j][1])

    def alike(k: int, j: int) -> bool:
        return any(str(a) == str(b) for a, b in zip(pairs[k], pairs[j], strict=True))

    if sorted(k for group in components for k in group) != list(range(len(pairs))):
        raise NotExported("the components are no partition")
    checks = [~_equal(a + b, c + d) for (a, b), (c, d) in combinations(pairs, 2)]
    checks += [
        ~share(k, j) for one, other in combinations(components, 2) for k in one for j in other
    ]
    for reached, *rest in components:
        chain = [reached]
        while rest:  # Each joins one that is already reached.
            rest.sort(key=lambda k: any(alike(k, j) for j in chain))
            checks.append(any_of(share(rest[-1], j) for j in chain))
            chain.append(rest.pop())
    return all_of(checks)
