from importlib import import_module

import pytest

from gamecert.audit.catalogue import load
from gamecert.report.plotting import svg


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        # Left then right from [19/40, 21/40], by steps of 1/10 and 1/30.
        ("trade.figures.nested", ["17/40", "61/120", "no common price", "common prices (shaded)"]),
        ("trade.figures.triangle", ["10 regions of expected gain"]),
        ("trade.figures.regret", ["Theorem 3: at least"]),
        ("market.figures.cycle", ["α = 1/4: a cycle of 4 moves", "α = 1/2: play settles"]),
        # 2³ ties, and n(1 − α) = 3·3/5.
        ("market.figures.wrae", ["8 equilibria", "from $0$ to $9/5$"]),
    ],
)
def test_a_figure_shows_what_is_known_and_names_real_claims(name, facts):
    [exhibit] = import_module(f"verify.{name}").exhibits(0)
    text = exhibit.caption + svg(exhibit.figure)
    assert [fact for fact in facts if fact not in text] == []
    assert set(exhibit.claims) <= load().keys()
