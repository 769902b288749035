import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from gamecert.kernel.certificate import check_file
from gamecert.normal_form import make_game, write_nfg
from tests.finite.oracle import GAMES, KNOWN, known_games

PENNIES = [[[1, -1], [-1, 1]], [[-1, 1], [1, -1]]]


@pytest.fixture
def nfg(tmp_path):
    def write(*arguments):
        write_nfg(make_game(*arguments), tmp_path / "game.nfg")
        return tmp_path / "game.nfg"

    return write


def exact(equilibria):
    return [[list(map(Fraction, mixture)) for mixture in pair] for pair in equilibria]


@known_games
def test_known_answers(cli, tmp_path, name):
    expected, proof = KNOWN[name], tmp_path / "proof.json"
    options = ["--correlated", "--certificate", proof] + ["--mixed"] * ("extreme_mixed" in expected)
    answer = cli("game", GAMES / name, "--json", *options).json
    assert [found["profile"] for found in answer["pure_equilibria"]] == expected["pure"]
    assert Fraction(answer["optimum"]["welfare"]) == Fraction(expected["max_welfare"])
    assert exact(answer.get("mixed_equilibria", [])) == sorted(
        exact(expected.get("extreme_mixed", []))
    )
    assert ("are all the extreme" in str(check_file(proof))) == ("extreme_mixed" in expected)


def test_no_pure_equilibrium(cli, nfg):
    path = nfg(PENNIES, ["Even", "Odd"], [["heads", "tails"]] * 2)
    answer = cli("game", path, "--mixed", "--coarse", "--json").json
    assert (answer["wrae"], len(answer["improving_cycle"])) == (None, 4)
    assert answer["mixed_equilibria"] == [[["1/2", "1/2"], ["1/2", "1/2"]]]
    assert answer["correlated"]["max_welfare"] == "0"
    text = cli("game", path, "--mixed").out
    assert "No pure equilibrium" in text and "heads: 1/2" in text and "not certified" in text


def test_a_cut_list_keeps_its_count(cli, nfg):
    path = nfg([[[2, 0], [0, 1]], [[5, 0], [0, 3]]])
    answer = cli("game", path, "--limit", 1, "--egalitarian", "--json").json
    assert (len(answer["pure_equilibria"]), answer["equilibrium_count"]) == (1, 2)
    assert answer["truncated"] and answer["wrae"] == {"best": "0", "worst": "3"}
    assert answer["egalitarian"]["wrae"] == {"best": "0", "worst": "1"}


@pytest.mark.parametrize(
    ("start", "profile"), [("0,1", [0, 1]), ("1,1", [1, 1]), ("2, 1", [1, 0]), ('"1","1"', [0, 0])]
)
def test_a_start_is_indices_or_names_but_no_mixture(cli, nfg, start, profile):
    path = nfg(PENNIES, (), [["1", "2"]] * 2)
    assert cli("game", path, "--dynamics", start, "--json").json["dynamics"]["start"] == profile
    assert ("0-based indices" in cli("game", path, "--dynamics", start).out) == (start == "1,1")


@pytest.mark.parametrize("start", ["0", "0,2", "up,down", "-1,0", ""])
def test_a_bad_start(cli, nfg, start):
    run = cli("game", nfg(PENNIES, (), [["1", "2"]] * 2), f"--dynamics={start}")
    assert (run.status, run.out) == (2, "") and "--dynamics" in run.err


def test_names_stay_text(cli, nfg):
    path = nfg([[[1], [1]], [[1], [1]]], ["\x1b[2J", "[b]\nx"], [["a", "a"], [""]], "\x07")
    text = cli("game", path).out
    assert all(line.isprintable() for line in text.split("\n"))
    assert "[b] x" in text and "a #0" in text and "a #1" in text


def test_a_small_game_loads_nothing_heavy(nfg):
    command = [sys.executable, "-X", "importtime", "-m", "verify", "game", nfg(PENNIES)]
    run = subprocess.run([*command, "--mixed", "--correlated"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0 and "fractions" in loaded
    assert not loaded & {"numba", "numpy", "cvxpy"}


def test_three_players_one_equilibrium_and_dominance(cli, nfg, tmp_path):
    # Each player wants to match the next one, but the last wants to differ from the first.
    profiles = np.indices((2, 2, 2))
    path = nfg([1 * ((profiles[i] == profiles[(i + 1) % 3]) != (i == 2)) for i in range(3)])
    outputs = "--certificate", tmp_path / "proof.json", "--latex", tmp_path / "tables.tex"
    answer = cli("game", path, "--mixed", "--one", "--dominance", "--json", *outputs).json
    assert answer["mixed_equilibria"] == [answer["equilibrium"]] == [[["1/2", "1/2"]] * 3]
    assert answer["mixed_completeness_certified"] and "value" not in answer
    assert answer["mixed_wrae"] == {"best": "1/2", "worst": "1/2"}
    assert answer["dominance"] == {"removed": [], "surviving": [[0, 1]] * 3}
    assert "there are no others" in str(check_file(tmp_path / "proof.json"))
    assert "tabular" in (tmp_path / "tables.tex").read_text()
    assert "not isolated" in cli("game", nfg(np.zeros((3, 2, 2, 2), int)), "--mixed").out


def test_the_value_of_a_matrix(cli, tmp_path):
    (tmp_path / "matrix.csv").write_text("2,-1\n-1,1\n")
    answer = cli("game", tmp_path / "matrix.csv", "--one", "--json").json
    assert (answer["value"], answer["equilibrium"]) == ("1/5", [["2/5", "3/5"]] * 2)
