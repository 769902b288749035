"""SMT-LIB scripts get the answer that z3's own reader and solver give."""

from random import Random

import pytest
import z3

from gamecert.claims import prove_smtlib
from gamecert.core.errors import InputError

HEAD = "(set-logic QF_NRA)(declare-fun x () Real)(declare-const y Real)(declare-const p Bool)\n"

SCRIPTS = [
    "(assert (= (* x x) 2))",
    "(assert (< (* x x) 0))",
    "(assert (= (/ 1 0) 5))",
    "(assert (= y 0))(assert (distinct (/ x y) (/ x 0)))",
    "(assert (= y 0))(assert (distinct (/ x y) (/ 1 y)))",
    "(assert (= x 1))(assert (= y 0))(assert (distinct (/ x y) (/ 1 y)))",
    "(assert (not (= (/ x x) 1)))",
    "(assert (let ((x y) (y x)) (< x y)))(assert (< x y))",
    "(assert (let ((x 1)) (let ((x (+ x 1)) (z x)) (and (= x 2) (= z 1)))))(assert (< x 0))",
    "(define-fun f ((a Real)) Real (+ a y))(assert (let ((y 5)) (= (f 0) y)))(assert (< y 0))",
    "(define-fun two () Real 2.0)(assert (! (= x two) :named n))(assert (not n))",
    "(declare-const |x y| Real)(declare-const x_y Real)(assert (< |x y| x_y))",
    "(declare-const |1| Real)(assert (< |1| 1))(assert (= |x| x))",
    '(set-info :source |a ) ; |)(echo "a "" )")(assert (=> p false))(assert p) ; )\n(exit)(assert',
]
TERMS = ["(+ {} {})", "(- {})", "(- {} {} 1)", "(* 2 {})", "(/ {} {})", "(ite p {} {})"]
FORMULAS = ["(< {} {} 1)", "(= {} {})", "(distinct {} {} x)", "(>= {} {})"]
JOINTS = ["(xor {} {} p)", "(= {} {})", "(=> {} p {})", "(ite {} p {})", "(not (or {} {}))"]


def random_script(random):
    def term(depth):
        leaf = random.choice(["x", "y", "0", "1.5"])
        return random.choice(TERMS).format(term(depth - 1), leaf) if depth else leaf

    def formula():
        return random.choice(FORMULAS).format(term(random.randrange(3)), term(0))

    joined = (random.choice(JOINTS).format(formula(), formula()) for _ in range(3))
    return "".join(f"(assert {one})" for one in joined)


def answer(tmp_path, text):
    (tmp_path / "a.smt2").write_text(text, encoding="utf-8")
    return prove_smtlib(tmp_path / "a.smt2")


def test_the_answers_are_z3s(tmp_path):
    random, answers = Random(0), []
    for script in [*SCRIPTS, *(random_script(random) for _ in range(12))]:
        solver = z3.Solver()
        solver.from_string(HEAD + script.partition("(exit)")[0].replace("(echo", "(set-info :a"))
        answers.append(str(solver.check()))
        assert str(answer(tmp_path, HEAD + script)).startswith(f"{answers[-1]}, by cert"), script
    assert min(answers.count("sat"), answers.count("unsat")) >= 6


def test_a_model_gives_no_symbol_the_value_of_another(tmp_path):
    first = "(declare-const |a b| Real)(assert (= |a b| 1))(assert (= (/ 1 0) 3))"
    later = "(declare-const a_b Real)(declare-const by_zero Real)(assert (= a_b by_zero 2))"
    model = answer(tmp_path, first + later).counterexample
    assert (model["a_b"], model["by_zero"], sorted(model.values())) == (2, 2, [1, 2, 2, 3])


def test_a_comment_ends_at_any_line_break(tmp_path):
    assert answer(tmp_path, HEAD + "(assert p) ; first\r(assert (not p))")


def test_shared_terms_are_not_written_out(tmp_path):
    lets = "".join(f"(let ((t{k + 1} (+ t{k} t{k})))" for k in range(300))
    script = f"(assert (let ((t0 x)) {lets} (< t300 0 x) {')' * 300}))"
    assert answer(tmp_path, "\ufeff" + HEAD + script)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("", "no assertion"),
        ("(set-logic QF_LIA)", "line 2: the logic 'QF_LIA'"),
        ("\n(declare-const n Int)", "line 3: the sort 'Int'"),
        ("(declare-fun f (Real) Real)", "takes arguments"),
        ("(declare-const x Real)", "declared twice"),
        ("(assert (forall ((z Real)) (< z x)))", "quantifiers"),
        ("(assert (< (sin x) 2))", "no function 'sin'"),
        ("(assert (< z 2))", "'z' is not a declared"),
        ("(assert (< -1 x))", r"write \(- 1\)"),
        ("(assert (< p x))", "sort Real"),
        ("(assert x)", "sort Bool"),
        ("(assert (let ((a 1) (a 2)) true))", "name of its own"),
        ("(define-fun f ((a Real)) Real (f a))(assert (< (f x) 0))", "deeply|no function"),
        ("(define-fun |!| ((a Bool)) Bool (not a))(assert p)(assert (|!| (not p)))", "reserved"),
        ("(push 1)", "'push'"),
        ("(assert p)(check-sat)(assert (not p))(check-sat)", "one check-sat"),
        ("(assert (< x\n1)", "line 2: a bracket is never closed"),
        ("(assert p))", "line 2: '\\)'"),
        ("(assert (< x 1e3))", "not SMT-LIB"),
        ("(assert " + "(not " * 5000 + "p" + ")" * 5001, "nested too deeply"),
    ],
    ids=lambda text: text[:30],
)
def test_the_rest_is_refused_with_its_place(script, cause, tmp_path):
    with pytest.raises(InputError, match=f"a.smt2: .*({cause})"):
        answer(tmp_path, HEAD + script)
