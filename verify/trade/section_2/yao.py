from fractions import Fraction as F

from algorithms.trade.baselines import uniform_gain
from algorithms.trade.hindsight import alpha_regret
from algorithms.trade.protocol import gft
from gamecert.audit.api import Assumption, Exists, ForAll, Real, claim, integral, theorem, unit


@claim("trade.uniform", source="§2.3")
def uniform_price(s: Real, b: Real, best: Real) -> ForAll:
    r"""A uniformly random price has 2-regret at most 1/8 a round.

    It gains $GFT(s)^2$ in expectation, and $GFT(p) - 2\,GFT(s)^2 \le 1/8$ for every price $p$.
    """
    gain = integral(lambda price: gft(price, price, s, b))
    regret = alpha_regret(gft(best, best, s, b), gain, 2)
    return ForAll(
        given=[unit(s, b)],
        then=(gain == uniform_gain(gft(s, s, s, b))) & (regret <= F(1, 8)),
        but_not=regret < F(1, 8),
    )


@claim("trade.yao.worst-learner", source="§2.3")
def worst_learner(s: Real, b: Real, p: Real) -> Exists:
    """Some deterministic learner has 2-regret above 1/8 in one round.

    There are valuations and a price whose 2-regret against the price $s$ exceeds $1/8$.
    """
    regret = alpha_regret(gft(s, s, s, b), gft(p, p, s, b), 2)
    return Exists(such_that=[unit(s, b, p), regret > F(1, 8)], witness={"s": "1/2", "b": 1, "p": 0})


@theorem(
    "trade.yao",
    source="§2.3",
    steps=["trade.uniform", "trade.yao.worst-learner"],
    assumes=[Assumption.YAO],
    effect="None: every proof bounds all deterministic learners, which is the infimum.",
    misprint=r"$R_T^{\alpha,\star} \ge \sup_{\mathcal{A}} E[\dots]$, over deterministic learners "
    r"$\mathcal{A}$. The proof of Theorem 6 has the same supremum.",
)
def yao() -> None:
    r"""Yao's principle, with an infimum.

    For any distribution of sequences, $R_T^{\alpha,\star}$ is at least the infimum over
    deterministic learners of their expected $\alpha$-regret.

    This is the textbook form. The steps show that the printed one cannot be meant: at $T = 1$ the
    minimax 2-regret is at most $1/8$, and the supremum is above that.
    """
