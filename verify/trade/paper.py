"""The paper, as the toolkit loads it."""

from gamecert.paper import Paper
from verify.trade.findings import FINDINGS

PAPER = Paper(
    key="trade",
    citation="Azar, Fiat and Fusco, An α-regret analysis of Adversarial Bilateral Trade",
    version=("a copy with no version mark, which opens as arXiv:2210.06846v2 does"),
    provenance=(
        "A language model transcribed the statements and wrote the arguments of the conditional "
        "results. No person has refereed them."
    ),
    claims=[
        "section_2.observation_1",
        "section_2.yao",
        "section_2.claim_1",
        "section_3_1.nested_intervals",
        "section_3_1.invariant",
        "section_3_1.adversary_runs",
        "section_3_1.theorem_1",
        "section_3_2.multiplicative_weights",
        "section_3_2.theorem_2",
        "section_3_3.lemma_1",
        "section_3_3.theorem_3",
        "section_4_1.equation_8",
        "section_4_1.tiling",
        "section_4_1.hiding",
        "section_4_1.feedback",
        "section_4_1.random_shift",
        "section_4_1.theorem_4",
        "section_4_2.lemma_2",
        "section_4_2.lemma_3",
        "section_4_2.theorem_5_combination",
        "section_4_2.theorem_5",
        "section_4_2.learner_runs",
        "section_4_3.distribution",
        "section_4_3.claim_2",
        "section_4_3.equation_11",
        "section_4_3.equations_12_to_17",
        "section_4_3.equation_18",
        "section_4_3.claim_4",
        "section_4_3.equation_35",
        "section_4_3.equation_21",
        "section_4_3.lemma_4",
        "section_4_3.theorem_6",
        "section_5.welfare",
    ],
    main_results=[f"trade.thm{number}" for number in range(1, 7)],
    findings=FINDINGS,
    reviewed=True,
    figures=["figures.nested", "figures.regret", "figures.triangle"],
    experiments=["experiments.minimax", "experiments.trade_regret"],
    coq="coq",
    coq_generated={
        "TradeCode": "coq_definitions:definitions",
        "AdversaryRuns": "coq_agreement:adversary_runs",
        "WeightsRuns": "coq_agreement:weights_runs",
        "BlockRuns": "coq_agreement:block_runs",
    },
    commands={name: f"commands.{name}" for name in ("trade", "table", "minimax")},
)
