"""What one buyer's move changes in any market, and what staying does not."""

from algorithms.market.model import created, deviate, is_best_response, suffered
from algorithms.market.symmetric import potential, total_gain, total_loss
from gamecert.audit.api import ForAll, Function, Nat, Real, all_of, implies, lemma, termwise, use
from verify.market.any_size import AnyProfile, market_of, symmetric
from verify.market.lemmas.sums import cross, one_term, pairs
from verify.market.notions import moves_alone, pair_loss, rise, same


def totals(n: Nat, gain: Function, loss: Function, s: AnyProfile, t: AnyProfile, i: Nat) -> ForAll:
    """The total gain changes by the mover's, and the total loss by what it creates and suffers."""
    m = market_of(n, gain, loss)
    gained, lost = total_gain(m, t) - total_gain(m, s), total_loss(m, t) - total_loss(m, s)
    caused, borne = created(m, i, t) - created(m, i, s), suffered(m, i, t) - suffered(m, i, s)
    return ForAll(
        given=[i < n, moves_alone(m, i, s, t)],
        then=all_of([gained == gain(i, t[i]) - gain(i, s[i]), lost == caused + borne]),
        using=[
            use(one_term, x=lambda j: gain(j, s[j]), y=lambda j: gain(j, t[j])),
            use(cross, x=lambda j, k: m.loss(j, k, s), y=lambda j, k: m.loss(j, k, t)),
        ],
    )


def same_potential(n: Nat, gain: Function, loss: Function, s: AnyProfile, t: AnyProfile) -> ForAll:
    """Equal profiles have the same potential."""
    m = market_of(n, gain, loss)
    goal = implies(same(m, s, t), potential(m, s) == potential(m, t))
    gains = lemma(total_gain(m, s) == total_gain(m, t))
    losses = termwise(lambda i: created(m, i, s) == created(m, i, t), n)
    return ForAll(then=goal, using=[lemma(goal, using=[gains, losses])])


def same_utility(
    n: Nat, gain: Function, loss: Function, alpha: Real, s: AnyProfile, t: AnyProfile, i: Nat
) -> ForAll:
    """Equal profiles have the same utilities."""
    m = market_of(n, gain, loss, alpha)
    return ForAll(
        given=[i < n, same(m, s, t)],
        then=rise(m, i, s, t) == 0,
        using=[lemma(part(m, i, s) == part(m, i, t)) for part in (created, suffered)],
    )


def same_response(
    n: Nat,
    orders: Nat,
    gain: Function,
    loss: Function,
    alpha: Real,
    s: AnyProfile,
    t: AnyProfile,
    i: Nat,
) -> ForAll:
    """Equal profiles have the same best responses."""
    m = market_of(n, gain, loss, alpha, orders)
    return ForAll(
        given=[i < n, same(m, s, t), is_best_response(m, i, s)],
        then=is_best_response(m, i, t),
        using=[
            use(same_utility),
            termwise(
                lambda a: rise(m, i, deviate(s, i, a), deviate(t, i, a)) == 0,
                orders,
                using=lambda a: [
                    use(
                        same_utility,
                        s=deviate(s, i, a),
                        t=deviate(t, i, a),
                    )
                ],
            ),
        ],
    )


def each_pair_twice(n: Nat, gain: Function, loss: Function, s: AnyProfile) -> ForAll:
    """In a symmetric market, the total loss counts each pair twice."""
    m = market_of(n, gain, symmetric(loss))
    return ForAll(
        then=total_loss(m, s) == 2 * pair_loss(m, s),
        using=[use(pairs, x=lambda i, j: m.loss(i, j, s))],
    )
