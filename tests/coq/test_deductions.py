"""Certificates for every n: what is printed, and that Coq proves the true ones only."""

import json
from random import Random

import pytest

from gamecert.coq import sentence
from gamecert.coq.export import export
from gamecert.coq.run import check_certificates
from gamecert.kernel import binders, deduction, schemas
from gamecert.kernel.certificate import check
from gamecert.kernel.deduction import Deduction, start
from gamecert.kernel.sentence import read_sentence
from gamecert.prover.decide import decide
from tests.kernel.deductions import (
    PROOFS,
    certificate,
    done,
    function,
    have,
    statement,
    step,
    use,
)
from tests.kernel.finite_models import Draw
from tests.kernel.writing import accepted, e, together
from tests.prover.test_every_n import FALSE, TRUE

ARITIES = {"f": 1, "g": 2, "h": 0}
FUNCTIONS = [*map(list, ARITIES.items())]
NEVER = "(< 1 0)"  # Under it the kernel accepts any goal, and Coq still follows every step.


def module(*certificates):
    whole = together(*certificates)
    check(whole)
    return export(whole)


def refused(verdicts):
    return all(f"Coq refused {name}.v" in (why or "") for name, why in verdicts.items())


def test_a_statement_reads_as_it_is_written():
    claimed = statement(
        "n",
        ["(< 0 n)"],
        "(<= (max i 0 n (apply x i)) (/ (apply F n) d))",
        functions=[["x", 1]],
        definitions=[["d", e("(sum i 0 n (sqrt i))")]],
        recursions=[["t", [["F", [], "1", e("(+ (apply F t) (apply x t))")]]]],
    )
    assert sentence.proposition(claimed).splitlines() == [
        "forall (n : R) (x'at : R -> R),",
        "forall (F'at : R -> R),",
        "let d := sum_over 0 n (fun i => sqrt i) in",
        "let d'defined := all_in 0 n (fun i => 0 <= i) in",
        "F'at 0 = 1 ->",
        "(forall t : R, floor t = t -> 0 <= t -> F'at (t + 1) = F'at t + x'at t) ->",
        "(0 < n -> max_over 0 n (fun i => x'at i) <= F'at n / d)",
        r"/\ (* It is defined: *)",
        r"(0 < n -> (floor 0 = 0 /\ 0 < n) /\ (d'defined /\ ~ (d = 0)))",
    ]


def test_the_proofs_written_by_hand(coq):
    assert coq(by_hand=module(*PROOFS.values())) == {"by_hand": None}


def test_proofs_and_counterexamples_that_the_search_finds(coq):
    problems = [TRUE[name] for name in ("weighted mean", "loop", "Cournot", "use")]
    problems += [FALSE[name] for name in ("exponential", "loop")]
    found = [decide(problem).certificate for problem in problems]
    assert coq(found=module(*json.loads(json.dumps(found)))) == {"found": None}


def test_each_axiom_has_in_coq_the_shape_that_the_kernel_gives_it(coq):
    claimed = statement("a b", [NEVER], "(or)", functions=FUNCTIONS)
    replay, steps = Deduction(start(read_sentence(claimed)), []), []
    drawn = [Draw(Random(seed), ARITIES).axiom(["a", "b"]) for seed in range(150)]
    for word in binders.FOLDS:
        drawn.append(step("congruence", left=f"({word} i 0 a i)", right=f"({word} a a b (* a b))"))
    for seed, axiom in enumerate(drawn):
        axiom |= {"name": f"c{seed}"} if "name" in axiom else {}
        replay.step(axiom)
        fact = json.loads(json.dumps(replay.facts[-1]))
        steps += [axiom, {"rule": "have", "from": [2 * seed + 1], "formula": fact, "proof": []}]
    source = module(certificate(claimed, *steps, done(0)))
    ranged = ["sum", "product", "max", "min", "all", "any"]
    lemmas = [f"unfold_{word}" for word in ranged] + [f"congruence_{word}" for word in ranged[:4]]
    lemmas += [f"{rule}_{word}" for rule in ("instance", "witness") for word in binders.QUANTIFIERS]
    assert [lemma for lemma in lemmas if lemma not in source] == []
    assert coq(axioms=source) == {"axioms": None}


def test_the_kernel_and_the_printer_agree_on_where_a_statement_is_defined(coq):
    certificates = []
    for seed in range(40):
        draw = Draw(Random(seed), ARITIES)
        named = [["c", draw.term(["a", "b"], 2)], ["e", draw.term(["a", "c"], 2)]]
        claimed = statement("a b", [NEVER], "(or)", functions=FUNCTIONS, definitions=named)
        goal = ["or", *(draw.formula([*"abce"], 3) for _ in range(2))]
        certificates.append(certificate(claimed | {"goal": goal}, done(0)))
    assert coq(domains=module(*certificates)) == {"domains": None}


def test_recursions_in_groups_with_parameters_and_names(coq):
    first = ["F", ["p", "q"], e("(+ p (apply h))"), e("(sum t 0 t (* t q))")]
    second = ["G", [], "a", e("(apply F t (apply G t) t)")]
    later = ["H", ["p"], "d", e("(+ d (apply H k (apply G (+ k 9))))")]
    more = {"recursions": [["t", [first, second]], ["k", [later]]], "functions": FUNCTIONS}
    more["definitions"] = [["d", e("(/ (apply G 3) a)")]]
    lemma = certificate(statement("a", [NEVER], "(< d 0)", **more), done(6))
    arities = ARITIES | {"F": 3, "G": 1, "H": 2}
    at = {f: function(" ".join("xyz"[:arity]), "1") for f, arity in arities.items()}
    point = {"a": "2"} | {f: at[f] for f in ARITIES}
    claimed = statement("a", [], "(< 0 (/ 1 a))", "exists", **more)
    used = certificate(claimed, use(0, a="1", **at), done(6), lemmas=[lemma], witness=point)
    assert coq(recursions=module(lemma, used)) == {"recursions": None}


def test_suppositions_and_names_that_are_words_of_coq(coq):
    words = "sum_over tt H0 u0 lemma0 real α x_a"
    given = ["(= a (apply f a))", "(= H0 (+ a 1))", "(< (apply f a) 0)"]
    claimed = statement(f"a {words}", [], "(forall fun (= (+ fun tt) (+ fun tt)))")
    proof = certificate(
        claimed | {"functions": FUNCTIONS},
        have("(< H0 1)", given),
        have("(< (apply f a) 0)", given[2:] * 2),
        have("(or (< H0 1) (not (< a 0)))", given[1:2]),
        step("witness", formula="(forall fun (= (+ fun tt) (+ fun tt)))", name="S0"),
        done(0, 4),
    )
    source = module(proof)
    assert source.isascii()
    assert coq(words=source) == {"words": None}


def test_a_proof_does_not_serve_an_altered_statement(coq):
    changes = {
        "doubling": ("F'at 0 = 1 ->", "F'at 0 = 0 ->"),
        "instance": ("0 <= f'at a", "0 < f'at a"),
        "refutation": ("0 < sum_over 0 n", "0 < sum_over 1 n"),
    }
    altered = {name: export(PROOFS[name]).replace(*change, 1) for name, change in changes.items()}
    assert all(source != export(PROOFS[name]) for name, source in altered.items())
    assert refused(coq(**altered))


HALF, EMPTY = "(sum i 0 3/2 1)", "(max i 0 0 a)"
NESTED, LOOP = "(forall x (exists a (< x a)))", "(+ (apply F (+ t 1)) 1)"
FORGERIES = {
    "a_fraction_as_an_integer": (
        (schemas, "integer_parts", lambda term: []),
        statement("", [], "(or)"),
        [step("integer", term="1/2"), done(1)],
    ),
    "an_end_that_is_no_integer": (
        (schemas, "whole", lambda term: ("and",)),
        statement("", [], f"(= {HALF} (+ (sum i 0 1/2 1) 1))"),
        [step("unfold", expression=HALF, last="1/2"), done(0, 1)],
    ),
    "capture": (
        (schemas, "body_at", lambda binder, term: ("exists", "a", ("<", term, "a"))),
        statement("a", [NESTED], "(exists a (< a a))"),
        [step("instance", formula=NESTED, at="a"), done(0, 1)],
    ),
    "an_old_name_as_a_witness": (
        (binders.Scope, "new", lambda self, name: name),
        statement("a", ["(< a 0)"], "(forall x (< x 0))"),
        [step("witness", formula="(forall x (< x 0))", name="a"), done(0, 1)],
    ),
    "an_unknown_for_two_terms": (
        (deduction, "substitute", lambda expr, values: "a"),
        statement("a b", [], "(= a b)"),
        [done(0)],
    ),
    "a_recursion_with_no_solution": (
        ("gamecert.kernel.sentence._require_earlier", lambda *_: None),
        statement("", [], "(and)", recursions=[["t", [["F", [], "0", e(LOOP)]]]]),
        [done(2)],
    ),
    "an_empty_maximum": (
        ("gamecert.kernel.sentence.defined", lambda expr: ("and",)),
        statement("a", [], f"(= {EMPTY} {EMPTY})"),
        [done(0)],
    ),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_coq_catches_what_a_broken_kernel_lets_through(name, coq, monkeypatch):
    fault, claimed, steps = FORGERIES[name]
    forged = certificate(claimed, *steps)
    assert not accepted(forged)
    monkeypatch.setattr(*fault)
    assert refused(coq(forged=module(forged)))


def test_a_lemma_of_several_certificates_is_proved_once(coq):
    citing = json.loads(json.dumps(decide(TRUE["use"]).certificate))
    assert citing["proof"]["lemmas"]
    altered = citing | {"statement": citing["statement"] | {"goal": ["<", "1", "0"]}}
    run = check_certificates({"first": citing, "second": citing, "altered": altered})
    assert run.failures.keys() == {"altered"}
    assert "Lemma lemma" not in run.files["claim_first.v"]
    assert run.files["SharedLemmas.v"].count("Lemma lemma") == len(citing["proof"]["lemmas"]) + 1
