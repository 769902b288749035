"""Zinkevich, Online Convex Programming and Generalized Infinitesimal Gradient Ascent."""

from gamecert.claims import ForAll, Nat, Seq, claim, invariant, lemma, termwise, theorem, use


def point(t, d, g, eta):
    """What projected gradient descent on the cube [0, 1]^d plays once it has seen t gradients."""
    x = [0] * d
    for s in range(t):
        x = [min(max(x[k] - eta * g[s, k], 0), 1) for k in range(d)]
    return x


@claim("classics.descent.step")
def one_step(x, after, g, eta, u):
    """In each coordinate, a round's regret is paid for by progress towards u."""
    return ForAll(
        given=[0 <= u <= 1, after == min(max(x - eta * g, 0), 1)],
        then=2 * eta * g * (x - u) <= (x - u) ** 2 - (after - u) ** 2 + eta**2 * g**2,
    )


@theorem("classics.descent", steps=["classics.descent.step"])
def regret(T: Nat, d: Nat, g: Seq, eta, u: Seq):
    r"""The regret of projected gradient descent.

    In $d$ dimensions, for any step $\eta > 0$ and any $u$ in the cube,
    $\sum_t g_t \cdot (x_t - u) \le \|u\|^2/(2\eta) + (\eta/2) \sum_t \|g_t\|^2$.

    For convex losses with the subgradients $g_t$, the left side bounds the regret to $u$.
    """

    def x(t):
        return point(t, d, g, eta)

    def regret(t):
        return sum(g[s, k] * (x(s)[k] - u[k]) for s in range(t) for k in range(d))

    def distance(t):
        return sum((x(t)[k] - u[k]) ** 2 for k in range(d))

    def squares(t):
        return sum(g[s, k] ** 2 for s in range(t) for k in range(d))

    def potential(t):
        return 2 * eta * regret(t) + distance(t) <= distance(0) + eta**2 * squares(t)

    def step(t):
        def each(k):
            progress = (x(t)[k] - u[k]) ** 2 - (x(t + 1)[k] - u[k]) ** 2
            return 2 * eta * g[t, k] * (x(t)[k] - u[k]) <= progress + eta**2 * g[t, k] ** 2

        def why(k):
            return [use(one_step, x=x(t)[k], after=x(t + 1)[k], g=g[t, k], u=u[k])]

        return [termwise(each, d, using=why)]

    return ForAll(
        given=[eta > 0, all(0 <= u[k] <= 1 for k in range(d))],
        then=regret(T) <= distance(0) / (2 * eta) + eta / 2 * squares(T),
        but_not=regret(T) <= distance(0) / (2 * eta) + eta / 4 * squares(T),
        using=[invariant(potential, T, using=step), lemma(distance(T) >= 0)],
    )
