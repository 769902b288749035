from functools import partial
from itertools import combinations, permutations
from typing import Any

from algorithms.market.model import Market, Profile, deviate, is_equilibrium, utility
from algorithms.market.symmetric import potential, total_gain, total_loss
from gamecert.audit.api import (
    ForAll,
    Formula,
    Function,
    Nat,
    Real,
    Seq,
    all_of,
    any_of,
    claim,
    exact,
    implies,
    is_greatest,
    termwise,
    theorem,
    use,
)
from gamecert.core.formula import Scalar
from instances.market.symmetric import TIE_CYCLE, cycling_market
from verify.market.any_size import Entries, market_of, row, symmetric
from verify.market.equilibria import any_market, in_terms, stable, utilities, within_model
from verify.market.lemmas.moves import each_pair_twice, same_potential
from verify.market.lemmas.summit import exact_throughout, summit
from verify.market.lemmas.sums import always_rising, pigeonhole, rising
from verify.market.lemmas.turns import listed_potential, one_round
from verify.market.notions import is_closed, moves_alone, pair_loss, plays_round, rise, same
from verify.market.section_6.potential import exact_potential


@claim("market.eq21.small", source="Equation 21")
def equation21_small() -> ForAll:
    r"""Equation 21 for three buyers.

    In every symmetric market of 3 buyers and one seller, let the buyers in turn each keep an order
    or take one that is no worse, and let one of them gain strictly. Then over that round the fall
    in $\sum_i g_i$ is less than the fall in $\sum_{i<j} e_{ij}$, which is half the total loss.
    """
    m, rounds, ties = any_market(3, 2, "symmetric"), [], []
    u, pairs = utilities(m), list(combinations(m.buyers, 2))
    shared = {s: exact(sum(m.loss(i, j, s) for i, j in pairs)) for s in m.profiles()}
    for s, t in permutations(m.profiles(), 2):
        turns = [(i, t[:i] + s[i:]) for i in m.buyers if s[i] != t[i]]
        gains = [u[i, deviate(p, i, t[i])] - u[i, p] for i, p in turns]
        printed = total_gain(m, s) - total_gain(m, t) < shared[s] - shared[t]
        no_worse = all_of(gain >= 0 for gain in gains)
        rounds.append(implies(no_worse & any_of(gain > 0 for gain in gains), printed))
        ties.append(implies(no_worse, printed))
    halves = [2 * shared[s] == total_loss(m, s) for s in m.profiles()]
    return ForAll(then=all_of([*halves, *rounds]), but_not=all_of(ties))


def giving_up(table: str, **sizes: int) -> dict[str, Any]:
    """Two buyers in turn give up an order that gains 1 and costs them 2: the total gain falls."""
    market = {"n": 2, "alpha": 0, "gain": lambda i, a: a, "loss": lambda i, j, a, b: 2 * a}
    return {**market, table: lambda k, i: 0 if k > i else 1, **sizes}


def from_row(run: Seq, start: int) -> Entries:
    return lambda k, i: run[start + k, i]


def improves(m: Market, run: Seq, start: int) -> Formula:
    """From this row of the run on, the buyers move in turn. None loses by that, and one gains."""

    def turn(i: int) -> tuple[Market, int, Profile, Profile]:
        return m, i, row(m, run, start + i), row(m, run, start + i + 1)

    in_turn = all_of(moves_alone(*turn(i)) & (rise(*turn(i)) >= 0) for i in m.buyers)
    return in_turn & any_of(rise(*turn(i)) > 0 for i in m.buyers)


def is_higher(m: Market, s: Profile, t: Profile) -> Formula:
    """Equations 21 and 22, as printed and in terms of the potential."""
    printed = total_gain(m, s) - total_gain(m, t) < pair_loss(m, s) - pair_loss(m, t)
    return all_of([potential(m, t) > potential(m, s), printed])


@theorem("market.eq21", source="Equation 21", steps=["market.potential"])
def equation21(n: Nat, gain: Function, loss: Function, alpha: Real, run: Seq) -> ForAll:
    r"""A round of best responses raises the potential.

    In a symmetric market, if some buyer gains strictly in a round of best responses, then $\Phi$ is
    higher after it.

    That is Equation 21 with its terms moved across. The run has a row for the profile before each
    turn, and it is enough that no buyer loses by its own move.
    """
    m = market_of(n, gain, symmetric(loss), alpha)
    at = partial(row, m, run)
    return ForAll(
        given=[improves(m, run, 0)],
        then=is_higher(m, at(0), at(n)),
        but_not=total_gain(m, at(n)) > total_gain(m, at(0)),
        counterexample=giving_up("run"),
        using=[
            termwise(
                lambda i: (
                    potential(m, at(i + 1)) - potential(m, at(i)) == rise(m, i, at(i), at(i + 1))
                ),
                n,
                using=lambda i: [use(exact_potential, s=at(i), t=at(i + 1))],
            ),
            use(rising, x=lambda k: potential(m, at(k))),
            *(use(each_pair_twice, s=at(k)) for k in (0, n)),
        ],
    )


@theorem("market.eq22", source="Equation 22", steps=["market.eq21"])
def equation22(n: Nat, gain: Function, loss: Function, alpha: Real, run: Seq, T: Nat) -> ForAll:
    r"""Any number of rounds raises the potential.

    In a symmetric market, if some buyer gains strictly in each round, $\Phi$ is higher at the end
    than at the start.

    Each round raises it.
    """
    m = market_of(n, gain, symmetric(loss), alpha)

    def after(rounds: int) -> Any:
        return row(m, run, rounds * n)

    return ForAll(
        given=[T >= 1, all_of(improves(m, run, r * n) for r in range(T))],
        then=is_higher(m, after(0), after(T)),
        but_not=total_gain(m, after(T)) > total_gain(m, after(0)),
        counterexample=giving_up("run", T=1),
        using=[
            termwise(
                lambda r: potential(m, after(r + 1)) > potential(m, after(r)),
                T,
                using=lambda r: [use(equation21, run=from_row(run, r * n))],
            ),
            use(always_rising, n=T, x=lambda r: potential(m, after(r))),
            *(use(each_pair_twice, s=after(r)) for r in (0, T)),
        ],
    )


@claim(
    "market.thm6.ties",
    source="Theorem 6",
    expected="refuted",
    repair="market.thm6.ties.repaired",
    effect="None: a buyer keeps its order unless another is strictly better, as Equations 23 and"
    " 24 have it.",
)
def ties() -> ForAll:
    """Best responses reach an equilibrium even if buyers move on ties.

    If three buyers in turn play best responses that lead round a cycle, the cycle has an
    equilibrium on it.

    The paper follows the usual convention, that a buyer moves only on a strict gain, and the
    convention matters. Buyers who move on ties can go round 000, 100, 110, 111, 011, 001 for ever,
    in a market whose equilibria are 010 and 101.
    """
    m = in_terms(cycling_market())
    responses: list[Formula | bool] = []
    for turn, s in enumerate(TIE_CYCLE):
        buyer, t = turn % 3, TIE_CYCLE[(turn + 1) % len(TIE_CYCLE)]
        options = [utility(m, buyer, deviate(s, buyer, order)) for order in m.orders]
        responses += [t == deviate(s, buyer, t[buyer]), is_greatest(utility(m, buyer, t), options)]
    return ForAll(given=[within_model(m), *responses], then=any_of(stable(m, s) for s in TIE_CYCLE))


@theorem("market.thm6.ties.repaired", source="Theorem 6", steps=["market.potential"])
def strict_moves(n: Nat, gain: Function, loss: Function, alpha: Real, path: Seq, T: Nat) -> ForAll:
    r"""Strict improvements never cycle.

    In a symmetric market, buyers who move only on a strict gain never return to a profile.

    The path has a row for the profile before each move, and each move raises $\Phi$.
    """
    m = market_of(n, gain, symmetric(loss), alpha)
    at = partial(row, m, path)

    def gains(s: Profile, t: Profile) -> Formula:
        return any_of(moves_alone(m, i, s, t) & (rise(m, i, s, t) > 0) for i in m.buyers)

    return ForAll(
        given=[T >= 1, all_of(gains(at(k), at(k + 1)) for k in range(T))],
        then=~same(m, at(0), at(T)),
        but_not=total_gain(m, at(T)) > total_gain(m, at(0)),
        counterexample=giving_up("path", T=1),
        using=[
            termwise(
                lambda k: potential(m, at(k + 1)) > potential(m, at(k)),
                T,
                using=lambda k: [use(exact_potential, s=at(k), t=at(k + 1))],
            ),
            use(always_rising, n=T, x=lambda k: potential(m, at(k))),
            use(same_potential, loss=symmetric(loss), s=at(0), t=at(T)),
        ],
    )


@theorem("market.thm6", source="Theorem 6", steps=["market.potential"])
def theorem6(
    n: Nat,
    orders: Nat,
    gain: Function,
    loss: Function,
    alpha: Real,
    table: Seq,
    rows: Nat,
    run: Seq,
) -> list[ForAll]:
    r"""Symmetric markets have a pure equilibrium, and best responses reach one.

    With symmetric losses there is a pure equilibrium. Sequential best response reaches one from any
    profile, if a buyer moves only on a strict gain.

    Formally, take a table of $K \ge 1$ profiles that is closed under deviations, as the table of
    all profiles is. Some row is an equilibrium: one of greatest $\Phi$. And if $K$ rounds of a run
    stay in a table of $K$ profiles, one starts at an equilibrium, since any other raises $\Phi$.
    """
    m = market_of(n, gain, symmetric(loss), alpha, orders)
    at = partial(row, m, table)

    def after(rounds: int) -> Any:
        return row(m, run, rounds * n)

    def height(rounds: int) -> Scalar:
        return potential(m, after(rounds))

    exists = ForAll(
        given=[is_closed(m, table, rows)],
        then=any_of(is_equilibrium(m, at(k)) for k in range(rows)),
        but_not=is_equilibrium(m, at(0)),
        using=[
            exact_throughout(m, table, rows, exact_potential),
            use(summit, loss=symmetric(loss)),
        ],
    )
    is_reached = ForAll(
        given=[
            all_of(any_of(same(m, after(r), at(k)) for k in range(rows)) for r in range(rows + 1)),
            all_of(plays_round(m, run, r * n) for r in range(rows)),
        ],
        then=any_of(is_equilibrium(m, after(r)) for r in range(rows)),
        but_not=is_equilibrium(m, after(0)),
        using=[
            termwise(
                lambda r: any_of(height(r) == potential(m, at(k)) for k in range(rows)),
                rows + 1,
                using=lambda r: [use(listed_potential, loss=symmetric(loss), s=after(r))],
            ),
            use(pigeonhole, n=rows, x=height, values=lambda k: potential(m, at(k))),
            termwise(
                lambda r: height(r + 1) > height(r) or is_equilibrium(m, after(r)),
                rows,
                using=lambda r: [use(one_round, run=from_row(run, r * n))],
            ),
        ],
    )
    return [exists, is_reached]
