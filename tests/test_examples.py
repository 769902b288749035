import runpy
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from gamecert.claims import check

EXAMPLES = Path(__file__).parents[1] / "examples"
VERDICTS = {
    "auctions.py": {"auction.second-price": "holds", "auction.first-price": "refuted"},
    "pigou.py": {"pigou.bound": "holds", "pigou.tight": "holds"},
    "pooled_tax.py": {"pooled.wrae": "holds", "pooled.tight": "holds"},
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_each_example_is_certified(cli, tmp_path, path):
    claims = cli("all", "--claims", path, "--out", tmp_path, "--json").json["claims"]
    assert {claim["id"]: claim["verdict"] for claim in claims} == VERDICTS[path.name]
    assert {claim["evidence"] for claim in claims} == {"certificate"}
    assert cli("check", tmp_path / "certificates").status == 0


def test_the_first_price_counterexample_is_a_bid_that_wins_below_the_value():
    example = runpy.run_path(EXAMPLES / "auctions.py")
    point = check(example["first_price_is_truthful"]).counterexample
    assert max(point["a"], point["b"], point["c"]) < point["value"]


def test_the_pooled_tax_is_revenue_neutral_and_brute_force_meets_its_bound():
    example = runpy.run_path(EXAMPLES / "pooled_tax.py")
    alpha, profiles, regrets = Fraction(1, 2), example["PROFILES"], []
    gains, harms = [Fraction(k, 4) for k in (-1, 0, 1, 2, 4)], [Fraction(k, 2) for k in range(3)]
    for g, e in product(product(gains, repeat=2), product(harms, repeat=2)):
        market = alpha, g, e
        surplus = {p: p[0] * (g[0] - e[0]) + p[1] * (g[1] - e[1]) for p in profiles}
        assert surplus == {p: example["welfare"](market, p) for p in profiles}
        stable = (p for p in profiles if example["is_equilibrium"](market, p))
        regrets += (max(surplus.values()) - surplus[p] for p in stable)
    assert max(regrets) == 2 - alpha
