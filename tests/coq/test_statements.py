"""Statements about real numbers: what is printed, and that Coq proves the true ones only."""

import copy
import random
from fractions import Fraction as F
from math import floor as whole_part

import pytest

from gamecert.audit.api import (
    Exists,
    ForAll,
    claim,
    exact,
    exp,
    fact,
    floor,
    if_else,
    integer,
    integral,
    ln,
    real,
    sqrt,
)
from gamecert.audit.examine import examine
from gamecert.coq import statement
from gamecert.coq.export import export
from gamecert.coq.workspace import workspace
from gamecert.kernel import rules
from gamecert.kernel.certificate import check
from gamecert.kernel.facts import FACTS
from gamecert.kernel.reading import Rejected

x, y = real("x"), real("y")


def certificate(*parts):
    finding = examine(claim("example")(lambda: list(parts)))
    assert (finding.verdict, finding.evidence) == ("holds", "certificate"), finding.reason
    return finding.certificate


@pytest.mark.parametrize(
    ("expr", "printed"),
    [
        (("-", "a", ("-", "b", "c")), "a - (b - c)"),
        (("-", ("-", "a", "b"), "c"), "a - b - c"),
        (("/", "a", ("*", "b", "c")), "a / (b * c)"),
        (("/", "a", "2/3"), "a / (2/3)"),
        (("^", "-1", "2"), "(-1) ^ 2"),
        (("^", "1/2", "2"), "(1/2) ^ 2"),
        (("^", ("^", "a", "2"), "3"), "(a ^ 2) ^ 3"),
        (("*", ("+", "a", "b"), ("sqrt", ("+", "a", "b"))), "(a + b) * sqrt (a + b)"),
        (
            ("and", ("or", ("and",), ("or",)), ("not", ("<", "a", "b"))),
            r"(True \/ (False)) /\ ~ (a < b)",
        ),
        (("or", ("not", ("or", ("not", ("and",)), ("or",))), ("or",)), "(True -> False) -> False"),
    ],
)
def test_brackets(expr, printed):
    assert statement.text(expr) == printed


@pytest.mark.parametrize(
    ("value", "printed"),
    [
        (x / 2 + exp(x) + floor(x), "True"),
        (x / 0, "~ (0 = 0)"),
        (0 * (1 / x), "~ (x = 0)"),
        (sqrt(ln(x)), r"0 < x /\ 0 <= ln x"),
        (if_else(x > 0, 1 / x, 1 / y), r"(0 < x -> ~ (x = 0)) /\ (~ (0 < x) -> ~ (y = 0))"),
        ((x > 0) & (1 / x > 1), "0 < x -> ~ (x = 0)"),
        ((x > 0) | (1 / x > 1), "~ (0 < x) -> ~ (x = 0)"),
        ((1 / x > 1) & (x > 0), "~ (x = 0)"),
        (integral(lambda u: 1 / u), "integrable 0 1 (fun _u1 => 1 / _u1) (fun _u1 => ~ (_u1 = 0))"),
    ],
)
def test_obligations(value, printed):
    assert statement.text(statement.defined(value.expr)) == printed


def test_every_rule_symbol_and_fact(coq):
    step = integral(lambda u: if_else(u < x, y * u, 1))
    whole = certificate(
        ForAll(given=[x > 0], then=x + 1 / x >= 2),
        ForAll(given=[x >= 1], then=sqrt(x) <= x),
        ForAll(given=[integer(x, y), x < y], then=x + 1 <= y),
        ForAll(given=[x >= 1], then=exp(x) > F(27, 10)),
        ForAll(then=exp(x) >= 1 + x, using=[fact("exp_tangent", x, 0)]),
        ForAll(given=[x > 0], then=ln(x) <= x - 1, using=[fact("ln_tangent", x, 1)]),
        ForAll(given=[x < y], then=exp(x) < exp(y), using=[fact("exp_increasing", x, y)]),
        ForAll(given=[x > 0, x < y], then=ln(x) < ln(y), using=[fact("ln_increasing", x, y)]),
        ForAll(then=exp(x + y) == exp(x) * exp(y), using=[fact("exp_sum", x, y)]),
        ForAll(given=[x >= 1], then=2 * (x - 1) <= (x + 1) * ln(x), using=[fact("ln_lower", x)]),
        ForAll(
            given=[x > 0],
            then=(4 * x + 2) * ln(x) <= (x - 1) * (x + 5),
            using=[fact("ln_upper", x)],
        ),
        ForAll(given=[x >= 0, x <= 1], then=step == y * x * x / 2 + 1 - x),
        ForAll(then=integral(lambda u: integral(lambda w: if_else(w < u, x, 0))) == x / 2),
        ForAll(given=[x > 0], then=integral(lambda u: if_else(x > 0, u, 0)) == F(1, 2)),
        ForAll(then=sqrt(x - x + F(4, 9)) + ln(1) + exp(0) + floor(F(-1, 2)) == F(2, 3)),
        ForAll(then=floor(2 * floor(x) + 1) == 2 * floor(x) + 1),
        Exists(such_that=[x < 0, ln(2 - x) > 1], witness={"x": "-4/5"}),
    )
    source = export(whole)
    assert [name for name in FACTS if f"{name}_at" not in source] == []
    assert coq(rules=source) == {"rules": None}


def random_term(draw, point, depth):
    """A term, and its value by plain arithmetic."""
    if depth == 0:
        number = F(draw.randint(-4, 4), draw.randint(1, 3))
        return draw.choice([(exact(number), number), *point])
    (a, p), (b, q), (c, r) = (random_term(draw, point, draw.randrange(depth)) for _ in range(3))
    forms = [(a + b, p + q), (a - b, p - q), (a * b, p * q), (a**2, p**2), (-a, -p)]
    forms += [(floor(a), F(whole_part(p))), (abs(a), abs(p))]
    test, passes = (a < b) | (~(b <= c) & (a != c)), p < q or (r < q and p != r)
    forms += [(if_else(test, a, c), p if passes else r)]
    return draw.choice(forms + [(a / b, p / q)] * 2 if q else forms)


def test_random_terms_mean_in_coq_what_they_do_in_python(coq):
    draw, at = random.Random(0), {"x": F(-2, 3), "y": F(5, 2)}
    terms = [random_term(draw, [(x, at["x"]), (y, at["y"])], 5) for _ in range(80)]
    found = certificate(Exists(such_that=[term == value for term, value in terms], witness=at))
    assert {name: F(value) for name, value in found["proof"]["witness"].items()} == at
    assert coq(terms=export(found)) == {"terms": None}


def test_names_stay_text(coq):
    names = ["sqrt", "R", "forall", "α", "Admitted", "_", "x0", "S", "table", "mod", "xceb1", "nil"]
    values = [real(name) for name in names]
    assert len(set(map(statement.name, names))) == len(names)
    source = export(certificate(ForAll(given=[v > 1 for v in values], then=sqrt(sum(values)) >= 0)))
    assert source.isascii()
    assert coq(names=source) == {"names": None}


def test_a_proof_does_not_serve_a_false_statement(coq):
    source = export(certificate(ForAll(given=[x > 0], then=x + 1 / x >= 2)))
    assert "2 <= x + 1 / x" in source
    [refusal] = coq(false=source.replace("2 <= x + 1 / x", "2 < x + 1 / x")).values()
    assert "Coq refused" in refusal


def forgeries():
    square = certificate(ForAll(given=[x > 1], then=x * x > x))
    off = copy.deepcopy(square)
    off["proof"][-1]["products"][0]["weight"] = "7"
    yield "wrong_sum", off

    def forall(hypotheses, goal, *steps):
        claimed = {"kind": "forall", "variables": ["x"], "hypotheses": hypotheses, "goal": goal}
        return {"format": 1, "statement": claimed, "proof": list(steps)}

    def combine(*factors):
        products = [{"weight": "1", "factors": [factor], "squares": []} for factor in factors]
        return {"rule": "combine", "products": products, "equations": []}

    above, below = ["<=", "0", "x"], ["<=", "x", "0"]
    yield "not_strict", forall([above], ["<", "0", "x"], combine(above, below))
    negative, positive = ["<", "x", "0"], ["<", "0", "x"]
    yield "not_known", forall([], above, combine(negative, positive))


def test_coq_catches_what_a_broken_kernel_lets_through(coq, monkeypatch):
    forged = dict(forgeries())
    for forgery in forged.values():
        with pytest.raises(Rejected):
            check(forgery)
    monkeypatch.setattr(rules, "require", lambda condition, reason: None)
    monkeypatch.setattr("gamecert.kernel.logic.Logic.knows", lambda self, literal: True)
    refusals = coq(**{name: export(forgery) for name, forgery in forged.items()})
    assert all("Coq refused" in (refusal or "") for refusal in refusals.values()), refusals


def test_a_false_fact_in_the_kernel_breaks_the_library(coq, monkeypatch):
    source = export(certificate(ForAll(then=x * x >= 0)))
    monkeypatch.setitem(FACTS, "exp_sum", lambda a, b: ("<=", ("exp", a), ("exp", b)))
    assert "Facts.v" in coq(square=source)["square"]


def test_an_axiom_named_like_a_standard_one_is_caught(shared_workspace):
    sources = {
        "Classical_Prop": "Axiom classic : False.\n",
        "user": "From Gamecert Require Classical_Prop.\nDefinition statement := False.\n"
        "Definition proved : statement := Classical_Prop.classic.\n",
    }
    with workspace() as space:  # In the shared one, that file would hide the standard library's.
        assert space.check(sources, ["user"])["user"].startswith("it assumes")


def test_admitted_and_axioms_are_caught(coq):
    head = "Definition statement := False.\n"
    refusals = coq(
        honest="Definition statement := True.\nTheorem proved : statement. exact I. Qed.\n",
        admitted=head + "Theorem proved : statement. Admitted.\n",
        axiom=head + "Axiom classic : False.\nTheorem proved : statement. exact classic. Qed.\n",
        unguarded=head + "Unset Guard Checking.\nFixpoint loop (n : nat) : False := loop n.\n"
        "Definition proved := loop 0.\n",
        another=head + "Theorem proved : True. exact I. Qed.\n",
    )
    assert refusals.pop("honest") is None
    assert refusals.pop("admitted") == "it assumes admitted.proved"
    assert refusals.pop("axiom") == "it assumes axiom.classic"
    assert "unguarded.loop" in refusals["unguarded"]
    assert "Coq refused" in refusals["another"]
