"""Zinkevich, Online Convex Programming and Generalized Infinitesimal Gradient Ascent."""

from gamecert.claims import (
    ForAll,
    Function,
    Nat,
    Seq,
    claim,
    invariant,
    theorem,
    use,
)


def point(t, g, eta, D):
    """What projected gradient descent on [0, D] plays once it has seen t gradients."""
    x = 0
    for s in range(t):
        x = min(max(x - eta * g[s], 0), D)
    return x


@claim("classics.descent.step")
def one_step(x, after, g, gap, eta, D, G, u):
    """A round's regret is paid for by progress towards u."""
    return ForAll(
        given=[
            eta > 0,
            0 <= u <= D,
            -G <= g <= G,
            gap <= g * (x - u),
            after == min(max(x - eta * g, 0), D),
        ],
        then=gap <= ((x - u) ** 2 - (after - u) ** 2) / (2 * eta) + eta * G**2 / 2,
    )


@theorem("classics.descent", steps=["classics.descent.step"])
def regret(T: Nat, f: Function, g: Seq, eta, D, G, u):
    r"""The regret of projected gradient descent on an interval.

    Let $g_t$ be a subgradient of the loss $f_t$ at the point played, with $|g_t| \le G$. For any
    step $\eta > 0$, the regret to each $u \in [0, D]$ is at most $D^2/(2\eta) + \eta G^2 T/2$.

    The subgradient inequality is assumed at $u$ alone, so this covers all convex losses.
    """

    def x(t):
        return point(t, g, eta, D)

    def regret(t):
        return sum(f(s, x(s)) - f(s, u) for s in range(t))

    def potential(t):
        return regret(t) <= (D**2 - (x(t) - u) ** 2) / (2 * eta) + eta * G**2 * t / 2

    def step(t):
        return [use(one_step, x=x(t), after=x(t + 1), g=g[t], gap=f(t, x(t)) - f(t, u))]

    return ForAll(
        given=[
            eta > 0,
            0 <= u <= D,
            all(-G <= g[t] <= G for t in range(T)),
            all(f(t, u) >= f(t, x(t)) + g[t] * (u - x(t)) for t in range(T)),
        ],
        then=regret(T) <= D**2 / (2 * eta) + eta * G**2 * T / 2,
        but_not=regret(T) <= D**2 / (2 * eta),
        using=[invariant(potential, T, using=step)],
    )
