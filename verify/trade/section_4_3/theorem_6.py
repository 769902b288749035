from gamecert.audit.api import Assumption, theorem


@theorem(
    "trade.thm6.sharp",
    source="Theorem 6",
    steps=["trade.lemma4.sharp", "trade.shift", "trade.shift.clamp", "trade.lemma4.constants"],
    assumes=[Assumption.SUM, Assumption.EXPECTATION, Assumption.NULL_SET, Assumption.YAO],
)
def sharp() -> None:
    r"""Theorem 6 with the better constant 5/1296.

    With two prices and two bits, $R_T^{2,\star} \ge (5/1296)T^{2/3}$ for every $T$.

    Shift Lemma 4's sequence, and fix the shift. Unshifting and clamping a deterministic learner's
    prices gives a deterministic learner for the original sequence, which gains at least twice as
    much. The learner has finitely many possible prices, so for almost every shift the new one
    avoids the three forbidden prices. The best price's gain is halved too.
    """


@theorem(
    "trade.thm6",
    source="Theorem 6",
    steps=["trade.thm6.sharp", "trade.lemma4.constants"],
    assumes=[Assumption.INSTANTIATION],
)
def lower_bound() -> None:
    r"""Two prices and two bits force 2-regret of order T^⅔.

    For every $T$, $R_T^{2,\star} \ge T^{2/3}/288$.
    """
