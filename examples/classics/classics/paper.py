from gamecert.paper import Paper

PAPER = Paper(
    key="classics",
    citation="Classic results of online learning and algorithmic game theory",
    provenance="A model wrote the statements, from the papers that each one names.",
)
