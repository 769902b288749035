"""The examples of Appendix A.1, each with one seller or two."""

from algorithms.market.model import Independent, Joint, Market, suffered, utility
from gamecert.audit.api import ForAll, Real, all_of, claim, exact, unit
from verify.market.equilibria import deviations, in_terms, within_model

SOURCE = "Appendix A.1"


@claim("market.appendix.relative", source=SOURCE)
def relative(g_1: Real, g_2: Real, seen_1: Real, seen_2: Real) -> ForAll:
    r"""Competing on relative accuracy is independent externality.

    Let two firms gain accuracies in $[0, 1]$ from a purchase, and each lose its estimate
    $\tilde g_j \in [0, 1]$ of the other's. That is within the model, a firm's utility is
    $g_i(\gamma_i) - \tilde g_j(\gamma_j)$, and what it suffers does not depend on its own order.

    The example of two trading firms has the same form.
    """
    gains, seen = [[exact(0), g] for g in (g_1, g_2)], [[exact(0), g] for g in (seen_1, seen_2)]
    m = in_terms(Market(gains, {(j, 1 - j): Independent(seen[j]) for j in (0, 1)}))
    utilities = [
        (utility(m, i, s), gains[i][s[i]], seen[1 - i][s[1 - i]])
        for s in m.profiles()
        for i in m.buyers
    ]
    alike = all_of(suffered(m, i, s) == suffered(m, i, t) for i, s, t in deviations(m))
    return ForAll(
        given=[unit(g_1, g_2, seen_1, seen_2)],
        then=within_model(m) & alike & all_of(u == own - rival for u, own, rival in utilities),
        but_not=all_of(u == own for u, own, _ in utilities),
    )


@claim("market.appendix.overlap", source=SOURCE)
def overlap(loss: Real) -> ForAll:
    """Competing for the same consumers is joint externality, and is not independent.

    Let two firms each suffer a loss in $(0, 1]$ if their orders share a seller, and none otherwise.
    That is within the model, and what a firm suffers depends on its own order.
    """
    table = Joint([[loss if a & b else 0 for b in range(4)] for a in range(4)])
    m = in_terms(Market([[0, 1, 1, 1]] * 2, {(0, 1): table, (1, 0): table}))
    differs = exact(suffered(m, 0, (1, 1))) != suffered(m, 0, (2, 1))
    return ForAll(
        given=[loss > 0, loss <= 1],
        then=within_model(m) & differs,
        but_not=ForAll(given=[unit(loss)], then=differs),
    )
