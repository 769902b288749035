"""The paper's faults, one for each root cause, and our remarks, which charge it with nothing."""

from gamecert.paper import RootCause

FINDINGS = [
    RootCause(
        "proof",
        "The packing bound falls short of the exponent 3/4",
        ["market.lemma3", "market.lemma3.entropy", "market.eq14.growth", "market.eq16"],
    ),
    RootCause(
        "proof",
        "Losses are summed at the wrong profiles",
        ["market.eq26", "market.eq27", "market.thm8.n-c"],
    ),
    RootCause(
        "constant",
        "A radius is off by one purchase",
        ["market.eq11", "market.eq12", "market.lemma2.separation"],
    ),
    RootCause(
        "slip",
        "Two instances give a gain for buying nothing",
        ["market.thm1.instance", "market.thm5.instance"],
    ),
    RootCause("slip", "The strict inequality should be weak", ["market.eq2"]),
    RootCause("slip", "A buyer is charged for its own loss", ["market.eq6"]),
    RootCause("slip", "The gap has the wrong sign", ["market.closeness"]),
    RootCause("slip", "McDiarmid's inequality falls short by a factor e²", ["market.eq7"]),
    RootCause("slip", "[−1, −1] should be [−1, 1]", ["market.eq7.range"]),
    RootCause("slip", "log t should be log T", ["market.eq8"]),
    RootCause("slip", "The inequality is reversed", ["market.eq9"]),
    RootCause(
        "slip",
        "In the outer half of a shell, ones and zeros change places",
        ["market.eq13.symmetry", "market.eq14"],
    ),
    RootCause("slip", "A shell can be more than half of the cube", ["market.eq15"]),
    RootCause(
        "slip",
        "A class of gaps reaches one seller beyond its shell",
        ["market.eq17.shell", "market.eq17"],
    ),
    RootCause(
        "slip", "A failure of the clean event is charged too little", ["market.thm3.failure"]
    ),
    RootCause("slip", "The matrices have rank 3 with two sellers", ["market.thm5.rank"]),
    RootCause("remark", "Tied dominant orders may differ in welfare", ["market.thm2.ties"]),
    RootCause(
        "remark",
        "Symmetrising keeps the total loss, and not each buyer's",
        ["market.lemma4.normalisation"],
    ),
    RootCause("remark", "Buyers must move only on a strict gain", ["market.thm6.ties"]),
]
