"""The paper in examples/classics: each claim is a certificate, and is about its algorithm."""

import ast
import math
import runpy
import shutil
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

from gamecert.audit.run import audit

PAPER = Path(__file__).parents[1] / "examples" / "classics"
FAULTS = [  # the claim, the file, and the change
    ("hedge", "hedge", "for i in range(n)) / sum(w)", "for i in range(n))"),
    ("descent", "descent", "x[k] - eta * g[s, k]", "x[k] + eta * g[s, k]"),
    ("leader", "leader", "for s in range(t + 1)))]", "for s in range(t)))]"),
    ("adagrad", "adagrad", "seen += g[t]", "seen = g[t]"),
    ("auction", "auction", "0 if j == i else bid(j)", "bid(j)"),
    ("monotone", "monotone", "return value * allocation(bid)", "return value"),
    ("potential", "potential", "delay(e, k + 1)", "delay(e, k)"),
    ("smoothness", "smoothness", "return sum(cost(i, profile)", "return 1 + sum(cost(i, profile)"),
    ("affine", "congestion", "other(j, e) if j == i else uses(j, e)", "other(j, e) or uses(j, e)"),
    ("prophet", "prizes", "v[k] >= threshold else later", "v[k] <= threshold else later"),
]


def test_every_claim_has_a_certificate():
    results = {result.id: result for result in audit(str(PAPER))}
    assert [(r.id, r.reason) for r in results.values() if r.evidence != "certificate"] == []
    assert all(result.verdict == "holds" for result in results.values())
    assert all(results[f"classics.{id}"].finding.false_variant for id, *_ in FAULTS)


@pytest.mark.parametrize(("id", "module", "old", "new"), FAULTS, ids=[id for id, *_ in FAULTS])
def test_a_planted_fault_fails_its_claim(id, module, old, new, tmp_path):
    file = shutil.copytree(PAPER, tmp_path / "paper") / "classics" / f"{module}.py"
    assert file.read_text().count(old) == 1
    file.write_text(file.read_text().replace(old, new))
    results = audit(str(tmp_path / "paper"), [f"classics.{id}"])
    assert "refuted" in [result.verdict for result in results], [r.reason for r in results]
    assert all(r.verdict != "holds" for r in results if r.id == f"classics.{id}")


def test_it_needs_only_the_public_modules():
    trees = (ast.parse(file.read_text()) for file in PAPER.rglob("*.py"))
    imported = {n.module for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)}
    own = {name for name in imported if name.startswith("classics.")}
    assert imported - own == {"gamecert.claims", "gamecert.paper"}


@pytest.mark.parametrize("seed", range(5))
def test_the_means_of_the_prophet_inequality_are_those_of_all_outcomes(seed):
    model, random = runpy.run_path(str(PAPER / "classics" / "prizes.py")), Random(seed)
    v, threshold = [0, *(random.randint(0, 9) for _ in range(3))], random.randint(1, 6)
    weights = [[random.randint(1, 5) for _ in v] for _ in range(3)]
    p = np.array([[Fraction(w, sum(row)) for w in row] for row in weights])
    greatest = taken = 0
    for outcome in product(range(4), repeat=3):
        chance = math.prod(p[t, k] for t, k in enumerate(outcome))
        prizes = [v[k] for k in reversed(outcome)]
        greatest += chance * max(prizes)
        taken += chance * next((prize for prize in prizes if prize >= threshold), 0)
    assert model["prophet"](3, 4, v, p)[0] == greatest
    assert model["gambler"](3, 4, v, p, threshold) == taken
