import pytest


@pytest.fixture
def claim(cli, small_paper):
    return lambda *options: cli("claim", *options, "--claims", small_paper)


def test_the_list_has_every_id_and_title(claim):
    assert "toy.thm1 The variance of n coins is at most n/4." in " ".join(claim().out.split())
    assert len(claim("--json").json["claims"]) == claim().out.count("\n") == 9


def test_an_expected_refutation_is_explained_with_its_repair(claim):
    run = claim("toy.eq1")
    text = " ".join(run.out.split())
    assert run.status == 0
    for expected in (
        "For x ∈ [0, 1], x(1 − x) ≤ 1/8.",
        "given 0 ≤ x ≤ 1 goal x·(1 − x) ≤ 1/8",
        "Counterexample x = 1/2, where it would need 1/4 ≤ 1/8",
        "Repair toy.eq1.repaired (holds, certificate)",
    ):
        assert expected in text


def test_a_theorem_shows_its_steps_and_assumptions_and_has_no_proof_to_print(claim):
    text = " ".join(claim("toy.thm1", "--proof").out.split())
    assert "Evidence conditional" in text and "Assumes sum:" in text
    assert "toy.eq2 (holds, certificate)" in text and "no certificate of its own" in text
    assert claim("toy.thm1", "--proof", "--json").json["proof"] is None


def test_a_proof_is_printed_on_request(claim):
    assert "(2·x − 1)²" in claim("toy.eq1.repaired", "--proof").out
    assert "[a square]" not in claim("toy.eq1.repaired").out


def test_a_surprise_exits_1(cli, write_claims):
    source = write_claims("@claim()\ndef f(x): return ForAll(then=x * x > 0)")
    run = cli("claim", "f", "--claims", source)
    assert run.status == 1 and "refuted, expected to hold" in run.out


def test_bad_input(cli, claim):
    run = cli("claim", "obs1")
    assert run.status == 2 and "did you mean trade.obs1?" in run.err
    assert claim("\x1b" * 10**4).status == claim("--proof").status == 2
    assert "\x1b" not in claim("toy.markup").out
