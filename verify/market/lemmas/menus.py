"""Markets in which an order costs all other buyers the same, as in Theorems 1 and 2."""

from algorithms.market.model import Market, Profile, created, effective_utility, welfare
from gamecert.audit.api import ForAll, Formula, Function, Nat, Real, all_of, between, use
from gamecert.core.formula import Scalar
from instances.market.independent import Menu
from verify.market.any_size import AnyProfile, Entries, by_order, market_of
from verify.market.lemmas.dominance import moves_by, moves_by_effective, strictly_dominant
from verify.market.lemmas.sums import compare, shifted
from verify.market.notions import has_regret, is_profile, within_model_at
from verify.market.section_3.model import revenue_neutral


def _to_all(harm: Entries) -> Entries:
    return lambda i, j, a, b: harm(i, a)


def menu_market(n: int, orders: int, gain: Entries, harm: Entries, alpha: Scalar) -> Market:
    """Buyer i's order a costs each other buyer harm(i, a)."""
    return market_of(n, gain, _to_all(harm), alpha, orders)


def _value(n: Scalar, gain: Entries, harm: Entries, alpha: Scalar) -> Entries:
    """An order's effective utility. At α = 1 that is what the order adds to welfare."""
    return lambda i, a: effective_utility(alpha, gain(i, a), (n - 1) * harm(i, a))


def _keeps_ranges(n: Scalar, gain: Entries, harm: Entries, i: int, a: Scalar) -> Formula:
    gains = [gain(i, 0) == 0, between(-1, gain(i, a), 1)]
    return all_of([*gains, harm(i, a) >= 0, (n - 1) * harm(i, a) <= 1])


def fits(
    n: Scalar,
    menu: tuple[Entries, Entries],
    alpha: Scalar,
    waste: Scalar,
    i: int,
    orders: tuple[Scalar, Scalar, Scalar],
) -> Formula:
    """Compare any order a with a stable order and a best one. It keeps the ranges, has less
    effective utility than the stable one unless it is that, and adds no more to welfare than the
    best. The best adds `waste` more than the stable one.
    """
    (a, stable, best), value, adds = orders, _value(n, *menu, alpha), _value(n, *menu, 1)
    return all_of(
        [
            _keeps_ranges(n, *menu, i, a),
            a == stable or value(i, a) < value(i, stable),
            adds(i, a) <= adds(i, best),
            adds(i, best) - adds(i, stable) == waste,
        ]
    )


def entries_of(menu: Menu) -> tuple[Entries, Entries]:
    return lambda _, a: by_order(menu.gains, a), lambda _, a: by_order(menu.losses, a)


def count_others(n: Nat) -> ForAll:
    """Each buyer has n − 1 others."""
    return ForAll(then=all_of(sum(1 for j in range(n) if j != i) == n - 1 for i in range(n)))


def menu_created(n: Nat, gain: Function, harm: Function, s: AnyProfile) -> ForAll:
    """A buyer creates its loss n − 1 times."""
    m = menu_market(n, 0, gain, harm, 0)
    each = all_of(created(m, i, s) == (n - 1) * harm(i, s[i]) for i in m.buyers)
    return ForAll(then=each, using=[use(count_others)])


def menu_ranges(n: Nat, gain: Function, harm: Function, s: AnyProfile) -> ForAll:
    """If each order keeps the model's ranges, so does the profile."""
    m = menu_market(n, 0, gain, harm, 0)
    return ForAll(
        given=[all_of(_keeps_ranges(n, gain, harm, i, s[i]) for i in m.buyers)],
        then=within_model_at(m, s),
        using=[use(menu_created)],
    )


def menu_moves(
    n: Nat, orders: Nat, gain: Function, harm: Function, alpha: Real, s: AnyProfile
) -> ForAll:
    """A move changes utility as it changes g − α(n − 1)e."""
    m = menu_market(n, orders, gain, harm, alpha)
    return ForAll(
        then=moves_by(m, s, _value(n, gain, harm, alpha)),
        using=[use(moves_by_effective, loss=lambda i, j, a: harm(i, a)), use(count_others)],
    )


def menu_welfare(n: Nat, gain: Function, harm: Function, alpha: Real, s: AnyProfile) -> ForAll:
    """Welfare is the sum of g − (n − 1)e."""
    m, adds = menu_market(n, 0, gain, harm, alpha), _value(n, gain, harm, 1)
    return ForAll(
        then=welfare(m, s) == sum(adds(i, s[i]) for i in m.buyers),
        using=[use(revenue_neutral, loss=_to_all(harm)), use(menu_created)],
    )


def menu_regret(
    n: Nat,
    orders: Nat,
    gain: Function,
    harm: Function,
    alpha: Real,
    waste: Real,
    stable: AnyProfile,
    best: AnyProfile,
    s: AnyProfile,
) -> ForAll:
    """If each buyer's strictly dominant order wastes the same, the WRaE is n times that."""
    m = menu_market(n, orders, gain, harm, alpha)
    value, adds = _value(n, gain, harm, alpha), _value(n, gain, harm, 1)

    def added(p: Profile) -> Entries:
        return lambda i: adds(i, p[i])

    return ForAll(
        given=[
            *(is_profile(m, p) for p in (stable, best, s)),
            all_of(
                all_of(
                    fits(n, (gain, harm), alpha, waste, i, (a, stable[i], best[i]))
                    for a in m.orders
                )
                for i in m.buyers
            ),
        ],
        then=has_regret(m, n * waste, stable, best, s),
        using=[
            use(compare, x=added(s), y=added(best), c=0),
            use(shifted, x=added(best), y=added(stable), c=waste),
            use(menu_ranges),
            use(menu_moves),
            use(strictly_dominant, loss=_to_all(harm), value=value),
            *(use(menu_welfare, s=p) for p in (stable, best, s)),
        ],
    )
