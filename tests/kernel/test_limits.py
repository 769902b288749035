"""What would cost far more than its size is refused, and what is merely long is not."""

import sys
from time import process_time

import pytest

from gamecert.kernel import certificate, work
from gamecert.kernel.certificate import check, check_file
from gamecert.kernel.reading import Rejected
from tests.kernel.proofs import PROOFS
from tests.kernel.writing import accepted, combine, forall, have, integrate, together

NAMES = [f"x{k}" for k in range(60)]
SUM = f"(+ {' '.join(NAMES)})"
LONG = "7" * 1990


def same(term, *steps):
    return forall(" ".join(NAMES), [], f"(= {term} {term})", *steps)


def watched(count):
    """One atom in many conjunctions, supposed again and again."""
    conjunctions = " ".join(f"(and (< 0 x0) (< {k} x1))" for k in range(count))
    again = [have(f"(or (< 0 x0) (<= x0 0) (< x1 {k}))") for k in range(count)]
    return forall("x0 x1", [], "(< x0 x1)", have(f"(or (< 0 1) {conjunctions})"), *again)


COSTLY = {
    "a high power of a sum": same("(^ (+ x0 x1 x2 x3) 200)"),
    "long coefficients": same(f"(^ (+ x0 {LONG}/{LONG}1) 6)"),
    "a sum of long fractions": same(f"(+ {' '.join(f'1/{LONG}{k}' for k in range(30))})"),
    "one large term, used often": same(f"(+ {f' (^ {SUM} 2)' * 200})"),
    "one large term, looked up often": same(
        "1", *(have(f"(< (* 0 (floor (if (< 0 {k}) (^ {SUM} 2) 0))) 1)") for k in range(1, 200))
    ),
    "a long antiderivative": same(
        "1", integrate("(integral u x0 x0 0)", [" ".join("0" * 250), have("(< 1 0)")])
    ),
    "many parts": together(*[same(f"(^ {SUM} 2)")] * 30),
    "long propagation": watched(2000),
}


@pytest.mark.parametrize("name", COSTLY)
def test_work_is_limited_by_size(name, monkeypatch):
    monkeypatch.setattr(work, "FREE_WORK", 5000)
    monkeypatch.setattr(work, "WORK_PER_CHARACTER", 2)
    with pytest.raises(Rejected, match="more work"):
        check(COSTLY[name])


def test_a_long_proof_pays_for_itself(monkeypatch):
    monkeypatch.setattr(work, "FREE_WORK", 100)
    steps = [
        have(f"(< -{k} x)", combine(f"(< -{k - 1} x)", f"(<= x -{k})", "(< 0 1)"))
        for k in range(1, 1000)
    ]
    assert accepted(forall("x", ["(< 0 x)"], "(< -999 x)", *steps))
    assert all(map(accepted, PROOFS.values()))


@pytest.mark.parametrize(
    ("term", "reason"),
    [
        ("(^ x0 1025)", "exponent must be"),
        ("(^ (^ x0 200) 6)", "degree is above"),
        (f"(^ {LONG} 16)", "too many digits"),
        (f"(* (^ {SUM} 2) (^ {SUM} 2))", "too many terms"),
        ("9" * 4001, "exact number"),
    ],
    ids=range(5),
)
def test_a_vast_term_is_refused(term, reason):
    with pytest.raises(Rejected, match=reason):
        check(same(term))


def test_numbers_of_one_hash_take_no_longer():
    def seconds(gap):
        terms = " ".join(f"(* {2**960 + k * gap} x{k})" for k in range(1100))
        term = "(- 0 " * 20 + f"(+ {terms})" + ")" * 20
        negated = forall(" ".join(f"x{k}" for k in range(1100)), [], f"(= {term} {term})")
        start = process_time()
        assert accepted(negated)
        return process_time() - start

    assert seconds(sys.hash_info.modulus) < 4 * seconds(1) + 0.1


def test_deep_nesting_is_refused():
    goal = ["<", "0", "1"]
    for _ in range(100_000):
        goal = ["not", goal]
    nested = forall("", [], "(< 0 1)")
    nested["statement"]["goal"] = goal
    with pytest.raises(Rejected, match="nested too deeply"):
        check(nested)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not JSON"),
        (b"\xff\xfe\xfd", "not JSON"),
        (b"[" * 200_000, "nested too deeply"),
        (b"9" * 5000, "not JSON"),
        (b'{"format": 1.0}', "float"),
        (b'{"format": 1e999999999}', "float"),
        (b'{"format": NaN}', "float"),
        (b'{"format": 1, "format": 1}', "repeats a key"),
        (b" " * (2**20 + 1), "limit of 1 MiB"),
        *((text, "keys") for text in (b"null", b"[]", b"{}")),
    ],
    ids=range(12),
)
def test_a_bad_file_is_refused(content, reason, tmp_path, monkeypatch):
    monkeypatch.setattr(certificate, "MAX_BYTES", 2**20)
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(Rejected, match=reason):
        check_file(tmp_path / "bad.json")
