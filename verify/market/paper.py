"""The paper, as the toolkit loads it."""

from gamecert.paper import Paper
from verify.market.findings import FINDINGS

PAPER = Paper(
    key="market",
    citation=(
        "Hossain and Chen, Equilibrium and Learning in Fixed-Price Data Markets with Externality"
    ),
    version=(
        "the preprint of this title, with 8 theorems and 27 numbered equations; our copy has "
        "no version mark"
    ),
    provenance=(
        "A language model transcribed the statements and wrote the arguments of the conditional "
        "results. No person has refereed them."
    ),
    claims=[
        "section_3.model",
        "section_4.theorem_1",
        "section_4.theorem_2",
        "section_4.theorem_2_tightness",
        "section_5.closeness",
        "section_5.noise",
        "section_5_1.hamming",
        "section_5_1.covering",
        "section_5_1.ucb",
        "section_5_2.equation_7",
        "section_5_2.lemma_1",
        "section_5_2.equations_10_to_12",
        "section_5_2.lemma_2",
        "section_5_2.separation",
        "section_5_2.equation_11_witness",
        "section_5_2.equations_13_to_15",
        "section_5_2.lemma_3",
        "section_5_2.lemma_3_rates",
        "section_5_2.equations_17_and_18",
        "section_5_2.theorem_3",
        "section_5_3.theorem_4",
        "section_5_3.corollary_1",
        "section_5_3.pseudocode",
        "section_5_3.learner_runs",
        "section_5_3.regret_runs",
        "section_6.theorem_5",
        "section_6.lemma_4",
        "section_6.potential",
        "section_6.theorem_6",
        "section_6.theorem_7",
        "section_6.theorem_8_printed",
        "section_6.theorem_8",
        "section_6.theorem_8_tightness",
        "section_6.solver_runs",
        "appendix.examples",
        "extensions.beyond_half",
        "extensions.suprema",
    ],
    main_results=[f"market.thm{number}" for number in range(1, 9)],
    findings=FINDINGS,
    reviewed=True,
    figures=["figures.cycle", "figures.wrae"],
    experiments=["experiments.extremal", "experiments.zooming"],
    coq="coq",
    coq_generated={
        "MarketCode": "coq_definitions:definitions",
        "MarketAgreement": "coq_agreement:market_agreement",
        "InstanceAgreement": "coq_agreement:instance_agreement",
        "MarketResponses": "coq_agreement:best_responses",
        "MarketRuns": "coq_agreement:zooming_runs",
    },
    commands={name: f"commands.{name}" for name in ("sweep", "example", "extremal", "learn")},
    game_formats={".toml": "answers.game", ".json": "answers.game"},
)
