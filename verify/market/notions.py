"""The model's notions as formulas, for a market of any size.

A claim cannot say "some profile". So it takes a table of profiles that `is_closed` under
deviations, as the table of all profiles is, and says "some row".
"""

from algorithms.market.model import (
    Market,
    Profile,
    created,
    deviate,
    is_best_response,
    is_equilibrium,
    utility,
    welfare,
)
from algorithms.market.symmetric import potential, total_loss
from gamecert.audit.api import Formula, Seq, all_of, any_of, between, implies, integer
from gamecert.core.formula import Scalar
from verify.market.any_size import Entries, row


def is_profile(m: Market, s: Profile) -> Formula:
    return all_of(integer(s[i]) & between(0, s[i], len(m.orders) - 1) for i in m.buyers)


def same(m: Market, s: Profile, t: Profile) -> Formula:
    return all_of(s[i] == t[i] for i in m.buyers)


def is_symmetric_at(m: Market, s: Profile) -> Formula:
    return all_of(all_of(m.loss(i, j, s) == m.loss(j, i, s) for j in m.buyers) for i in m.buyers)


def no_loss_is_negative(m: Market, s: Profile) -> Formula:
    return all_of(all_of(j == i or m.loss(i, j, s) >= 0 for j in m.buyers) for i in m.buyers)


def within_model_at(m: Market, s: Profile) -> Formula:
    """The ranges of Section 3. A market is within the model if they hold at every profile."""
    gains = all_of(m.gains[i][0] == 0 and -1 <= m.gains[i][s[i]] <= 1 for i in m.buyers)
    return gains & no_loss_is_negative(m, s) & all_of(created(m, i, s) <= 1 for i in m.buyers)


def has_bounded_loss(m: Market, s: Profile) -> Formula:
    return between(0, total_loss(m, s), len(m.buyers))


def pair_loss(m: Market, s: Profile) -> Scalar:
    """The paper's sum of the losses over i < j."""
    return sum(m.loss(i, j, s) for j in m.buyers for i in range(j))


def rise(m: Market, i: int, s: Profile, t: Profile) -> Scalar:
    """What buyer i gains from s to t."""
    return utility(m, i, t) - utility(m, i, s)


def moves_alone(m: Market, i: int, s: Profile, t: Profile) -> Formula:
    """From s to t, nobody but buyer i changes its order."""
    return all_of(j == i or s[j] == t[j] for j in m.buyers)


def is_exact(m: Market, s: Profile, t: Profile) -> Formula:
    """If one buyer's move leads from s to t, the potential changes by what that buyer gains."""
    change = potential(m, t) - potential(m, s)
    return all_of(implies(moves_alone(m, i, s, t), change == rise(m, i, s, t)) for i in m.buyers)


def takes_turn(m: Market, i: int, s: Profile, t: Profile) -> Formula:
    """Buyer i moves for a strict gain, or it has a best response already and stays."""
    moves: Formula = moves_alone(m, i, s, t) & (rise(m, i, s, t) > 0)
    return moves | (same(m, s, t) & is_best_response(m, i, s))


def plays_round(m: Market, run: Seq, start: int) -> Formula:
    """From this row of the run on, each buyer takes a turn."""
    return all_of(
        takes_turn(m, i, row(m, run, start + i), row(m, run, start + i + 1)) for i in m.buyers
    )


def is_deviation(m: Market, s: Profile, i: int, order: int, t: Profile) -> Formula:
    return moves_alone(m, i, s, t) & (t[i] == order)


def lists_deviations(m: Market, table: Seq, rows: int, s: Profile) -> Formula:
    """Every deviation from s is a row of the table."""

    def is_listed(i: int, order: int) -> Formula:
        return any_of(is_deviation(m, s, i, order, row(m, table, k)) for k in range(rows))

    return all_of(all_of(is_listed(i, order) for order in m.orders) for i in m.buyers)


def is_closed(m: Market, table: Seq, rows: int) -> Formula:
    """The table has a row, and every deviation from a row is a row."""
    closed = all_of(lists_deviations(m, table, rows, row(m, table, k)) for k in range(rows))
    return (rows >= 1) & closed


def has_equilibrium_within(m: Market, table: Seq, rows: int, bound: Scalar) -> Formula:
    """Some row is an equilibrium, and no row has more welfare by over the bound."""

    def is_good(s: Profile) -> Formula:
        least = welfare(m, s)
        near = all_of(welfare(m, row(m, table, k)) - least <= bound for k in range(rows))
        return near & is_equilibrium(m, s)

    return any_of(is_good(row(m, table, k)) for k in range(rows))


def greatest_is_dominant(m: Market, s: Profile, value: Entries) -> Formula:
    """No buyer i loses by moving from s to an order a of greatest value(i, a)."""

    def is_dominant(i: int, a: int) -> Formula:
        greatest = all_of(value(i, b) <= value(i, a) for b in m.orders)
        return implies(greatest, rise(m, i, s, deviate(s, i, a)) >= 0)

    return all_of(all_of(is_dominant(i, a) for a in m.orders) for i in m.buyers)


def rests_only_at(m: Market, stable: Profile, s: Profile) -> Formula:
    """The profile s is an equilibrium if and only if it is `stable`."""
    rests, equal = is_equilibrium(m, s), same(m, s, stable)
    return implies(rests, equal) & implies(equal, rests)


def has_regret(m: Market, regret: Scalar, stable: Profile, best: Profile, s: Profile) -> Formula:
    """If this holds at every profile s, the market is within the model and has one equilibrium,
    `stable`, which has `regret` less welfare than the optimum, `best`.
    """
    optimum = welfare(m, best)
    profiles = is_profile(m, stable) & is_profile(m, best)
    values = all_of([welfare(m, s) <= optimum, optimum - welfare(m, stable) == regret])
    return profiles & within_model_at(m, s) & rests_only_at(m, stable, s) & values
