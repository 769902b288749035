"""Derivatives, powers, irrational points and named terms: Coq accepts proofs, and no forgery."""

import pytest

from gamecert.coq.export import export
from gamecert.kernel.certificate import check
from gamecert.kernel.derivatives import Function
from gamecert.kernel.syntax import expression
from gamecert.kernel.witness import Root
from gamecert.prover.decide import Problem, decide
from tests.kernel import test_calculus_rules as calculus
from tests.kernel import test_witness as points
from tests.kernel.writing import accepted, e, forall, together


def decided(goal, *given, **named):
    definitions = tuple((name, expression(e(term))) for name, term in named.items())
    formulas = [expression(e(formula)) for formula in (goal, *given)]
    decision = decide(Problem(tuple(formulas[1:]), formulas[0], definitions=definitions))
    assert decision.certificate, decision.reason
    return decision.certificate


def test_each_rule_and_each_kind_of_point(coq):
    whole = together(*calculus.PROOFS.values(), *points.PROOFS.values())
    check(whole)
    assert coq(calculus=export(whole)) == {"calculus": None}


def test_named_terms(coq):
    doubling = {f"t{k + 1}": f"(+ t{k} t{k})" for k in range(60)}
    whole = together(
        decided(f"(= (* x t60) {2**60})", "(< 0 x)", t0="(/ 1 x)", **doubling),
        decided("(<= 0 b)", "(< 0 x)", a="(sqrt x)", b="(if (< 1 x) (/ 1 a) a)"),
        decided("(< b 1)", "(= (^ x 3) 2)", a="(^ x 3)", b="(/ a x)"),
        decided("(= a 0)", a="(integral u 0 1 (* x u))"),
    )
    assert coq(named=export(whole)) == {"named": None}


@pytest.mark.parametrize("goal", ["(< a 2)", "(< a 1)"])
def test_a_named_term_without_variables(coq, goal):
    assert coq(closed=export(decided(goal, a="(+ 1 (/ 1 2))"))) == {"closed": None}


def careless(self, name, term, careful=Function.__init__):
    careful(self, name, term)
    self.continuous = self.differentiable = ("and",)


def optimistic(self, name, term, careful=Function.__init__):
    careful(self, name, term)
    self.derivative = "1"


AREA = "(integral u 0 1 1)"
FORGERIES = {
    "pole": (calculus.FORGERIES["across a pole"][0], Function, "__init__", careless),
    "primitive": (
        forall("", [], f"(= {AREA} 2)", calculus.primitive(AREA, "(* 2 u)", "1")),
        Function,
        "__init__",
        optimistic,
    ),
    "slope": (
        forall("", [], "(<= 0 -1)", calculus.monotone("(- 0 u)", "0", "1")),
        Function,
        "__init__",
        optimistic,
    ),
    "jump": (points.FORGERIES["the jump of a power"][0], Function, "__init__", careless),
    "sign": (points.FORGERIES["no change of sign"][0], Root, "exists", lambda self: ("and",)),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_coq_refuses_what_a_broken_kernel_accepts(name, coq, monkeypatch):
    forgery, *fault = FORGERIES[name]
    assert not accepted(forgery)
    monkeypatch.setattr(*fault)
    assert accepted(forgery)
    assert "Coq refused" in coq(forged=export(forgery))["forged"]


def test_a_name_must_mean_in_coq_what_the_proof_took_it_for(coq):
    source = export(decided("(<= 0 a)", a="(* x x)"))
    assert "(a = x * x)" in source
    assert "Coq refused" in coq(renamed=source.replace("(a = x * x)", "(a = x)"))["renamed"]
