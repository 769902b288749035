"""The paper's faults, one for each root cause, and our remarks, which charge it with nothing."""

from gamecert.paper import RootCause

FINDINGS = [
    RootCause(
        "proof", "The printed sets give the hidden block away", ["trade.thm4.hiding", "trade.eq8"]
    ),
    RootCause(
        "constant",
        "Claim 1's factor 2 is dropped",
        ["trade.thm5.combination"],
    ),
    RootCause(
        "constant", "Exploring costs 1/48 − ε/3, not 1/48 − ε/12", ["trade.eq11", "trade.eq18"]
    ),
    RootCause("constant", "4/3 should be 8/3, for two counts", ["trade.eq21"]),
    RootCause("slip", "Two upper bounds lack their factor √(log T)", ["trade.table1"]),
    RootCause("slip", "Yao's principle has a supremum for an infimum", ["trade.yao"]),
    RootCause(
        "slip", "The formula's step is three times that of the text", ["trade.thm1.recursion"]
    ),
    RootCause(
        "slip", "The cited bound needs log(T + 1) in the learning rate", ["trade.thm2.cited"]
    ),
    RootCause("slip", "The law of the feedback has a stray −1", ["trade.thm4.feedback"]),
    RootCause("slip", "The widths need 2α rounded to an integer", ["trade.thm4.parameters"]),
    RootCause("slip", "Two sums run over all rounds, and not over the block", ["trade.lemma3"]),
    RootCause("slip", "The bound needs T ≥ 2", ["trade.thm5.horizon"]),
    RootCause("slip", "(5/6, 1) should be (3/4, 5/6)", ["trade.claim2.points"]),
    RootCause("slip", "The left side has the other best price", ["trade.eq13"]),
    RootCause("slip", "The equality should be ≥", ["trade.eq17"]),
    RootCause("slip", "The case i = j is needed too", ["trade.claim3"]),
    RootCause("slip", "5/4 should be 5/8", ["trade.claim4.masses"]),
    RootCause("slip", "The example needs q ≤ 1/3, not q ≤ 1/2", ["trade.claim4.example"]),
    RootCause("slip", "(0, 1) should be (1, 0)", ["trade.claim4.signal"]),
    RootCause("slip", "ε < 1/24 should be ε < 1/12", ["trade.claim4.divergence"]),
    RootCause("remark", "The claim is about prices with p ≤ q", ["trade.claim2"]),
]
