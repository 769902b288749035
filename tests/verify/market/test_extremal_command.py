import subprocess
import sys
from fractions import Fraction as F

import pytest

from verify.market.experiments import extremal as experiment

SHAPE = ("--externality", "joint", "--buyers", 2, "--sellers", 2, "--wrae", "best")


@pytest.mark.parametrize("name", ["market.toml", "market.json"])
def test_game_confirms_the_market_and_the_kernel_the_proof(cli, tmp_path, name):
    market, proof = tmp_path / name, tmp_path / "proof.json"
    options = ("--alpha", "0.49", "--epsilon", "1e-6", "--out", market, "--certificate", proof)
    answer = cli("extremal", *SHAPE, *options, "--json").json
    assert (answer["supremum"], answer["attained"], answer["alpha"]) == ("2", False, "49/100")
    assert cli("game", market, "--json").json["wrae"]["best"] == answer["market_wrae"]
    assert 2 - F(1, 10**6) <= F(answer["market_wrae"]) < 2
    alone = [sys.executable, "-S", "-m", "verify.kernel", proof]
    assert "for all joint markets of 2 buyers" in subprocess.check_output(alone, text=True)


def test_output_for_people(cli):
    run = cli("extremal", *SHAPE, "--externality", "Symmetric", "--wrae", "worst")
    assert run.out.startswith("Supremum of the worst WRaE: 2, attained\n")


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--alpha", "NaN"), 2, "--alpha"),
        (("--alpha", "1/0"), 2, "divides by zero"),
        (("--alpha", "1e999999999"), 2, "exponent"),
        (("--alpha", ""), 2, "--alpha"),
        (("--alpha", "3/2"), 2, "from 0 to 1"),
        (("--epsilon", "-1"), 2, "positive"),
        (("--buyers", 0), 2, "--buyers"),
        (("--sellers", -1), 2, "--sellers"),
        (("--externality", "other"), 2, "--externality"),
        (("--out", "no/such/folder.toml"), 2, "no such folder"),
        (("--certificate", "market.toml"), 2, "already used"),
        (("--buyers", 10**30), 3, "too large"),
        (("--sellers", 10**30), 3, "too large"),
        (("--buyers", 4), 3, "are 3 buyers"),
        (("--buyers", 3, "--sellers", 3), 3, "8 for buyers times sellers"),
        (("--timeout", "1e-9"), 3, "no answer is claimed"),
    ],
)
def test_refusals_write_nothing(cli, tmp_path, monkeypatch, options, status, cause):
    monkeypatch.chdir(tmp_path)
    run = cli("extremal", *SHAPE, "--out", "market.toml", *options)
    assert (run.status, run.out, run.err.count("\n")) == (status, "", 1)
    assert cause in run.err and not list(tmp_path.iterdir())


def test_the_chart(monkeypatch):
    monkeypatch.setattr(experiment, "BUYERS", (2,))
    (exhibit,) = experiment.exhibits(0)
    assert ["49/100", "51/50", "2"] in exhibit.tables[0].rows
    assert "two sellers, 1 becomes 2" in exhibit.caption
