"""Textbook statements for every n, and a false neighbour of each kind."""

import pytest

from gamecert.prover.decide import decide
from gamecert.prover.hints import Invariant, Lemma, Use, Witness
from gamecert.prover.induction.library import LIBRARY
from gamecert.prover.problem import Problem
from tests.kernel.writing import e


def read(text):
    def frozen(value):
        return value if isinstance(value, str) else tuple(map(frozen, value))

    for name in "xyp":
        text = text.replace(f"{name}[", f"(apply {name} ").replace("]", ")")
    return frozen(e(text.replace("(Σ", "(sum i 0 n").replace("(∀", "(all i 0 n")))


def problem(goal, *given, hints=(), recursions=()):
    text = " ".join((goal, *given))
    counted = ["(= (floor n) n)", "(<= 0 n)"] if " n" in text.replace("Σ", " n") else []
    functions = tuple((f, 2 if f == "p" else 1) for f in "xyp" if f"{f}[" in text)
    hypotheses = tuple(map(read, [*counted, *given]))
    return Problem(hypotheses, read(goal), hints, functions=functions, recursions=recursions)


def verdict(asked):
    found = decide(asked)
    assert found.certificate, found.reason
    return found.holds


HALVING = (("t", (("F", (), "1", read("(/ (+ (apply F t) 3) 2)")),)),)
BOUNDED = problem("(<= (Σ x[i]) n)", "(∀ (<= x[i] 1))")

PROFIT = "(* (- {0} c) (if (< {0} {1}) 1 (if (= {0} {1}) 1/2 0)))"
NO_UNDERCUT = [
    f"(forall d (<= {PROFIT.format('d', other)} {PROFIT.format(own, other)}))"
    for own, other in ("ab", "ba")
]
PAYOFF = "(+ (* a u v) (* b (- 1 u) (- 1 v)))"

TRUE = {
    "Bertrand": problem("(and (= a c) (= b c))", *NO_UNDERCUT),
    "value of a game": problem(
        f"(exists u (and (<= 0 u) (<= u 1) (forall v (<= (/ (* a b) (+ a b)) {PAYOFF}))))",
        "(< 0 a)",
        "(< 0 b)",
    ),
    "shift": problem("(= (sum i 1 (+ n 1) x[i]) (Σ x[(+ i 1)]))"),
    "variance": problem(
        "(= (Σ (^ (- x[i] (/ (sum j 0 n x[j]) n)) 2)) (- (Σ (^ x[i] 2)) (/ (^ (Σ x[i]) 2) n)))",
        "(<= 1 n)",
    ),
    "logarithm": problem("(= (ln (product i 0 n x[i])) (Σ (ln x[i])))", "(∀ (< 0 x[i]))"),
    "Bernoulli": problem("(<= (+ 1 (* n r)) (product j 0 n (+ 1 r)))", "(<= -1 r)"),
    "termwise": BOUNDED,
    "squares": problem("(= (* 6 (Σ (^ i 2))) (* n (- n 1) (- (* 2 n) 1)))"),
    "geometric": problem("(= (* (- 1 r) (Σ (product j 0 i r))) (- 1 (product j 0 n r)))"),
    "geometric bound": problem("(<= (Σ (product j 0 i 1/2)) 2)"),
    "harmonic": problem("(<= (sum t 1 (+ n 1) (/ 1 t)) (+ 1 (ln n)))", "(<= 1 n)"),
    "roots": problem("(<= (sum t 1 (+ n 1) (/ 1 (sqrt t))) (* 2 (sqrt n)))"),
    "telescoping": problem("(= (Σ (- x[(+ i 1)] x[i])) (- x[n] x[0]))"),
    "swapping": problem(
        "(= (Σ (sum j 0 m p[i j])) (sum j 0 m (Σ p[i j])))", "(= (floor m) m)", "(<= 0 m)"
    ),
    "triangle": problem(
        "(<= (if (< (Σ x[i]) 0) (- 0 (Σ x[i])) (Σ x[i])) (Σ (if (< x[i] 0) (- 0 x[i]) x[i])))"
    ),
    "Cauchy-Schwarz": problem("(<= (^ (Σ (* x[i] y[i])) 2) (* (Σ (^ x[i] 2)) (Σ (^ y[i] 2))))"),
    "Weierstrass": problem("(<= (+ 1 (Σ x[i])) (product i 0 n (+ 1 x[i])))", "(∀ (<= 0 x[i]))"),
    "exponential": problem(
        "(<= (product i 0 n (- 1 x[i])) (exp (- 0 (Σ x[i]))))", "(∀ (<= x[i] 1))"
    ),
    "weighted mean": problem(
        "(<= (Σ (* y[i] x[i])) (max i 0 n x[i]))", "(<= 1 n)", "(∀ (<= 0 y[i]))", "(= (Σ y[i]) 1)"
    ),
    "loop": problem("(< (apply F n) 3)", recursions=HALVING),
    "Cournot": problem(
        "(= q (/ (- 1 r) 2))", "(forall d (<= (* d (- (- 1 d) r)) (* q (- (- 1 q) r))))"
    ),
    "some": problem("(exists c (and (< a c) (< c b)))", "(< a b)"),
    "invariant": problem(
        "(<= (Σ (/ 1 (^ (+ i 1) 2))) 2)",
        hints=(
            Invariant(
                "k", "0", "n", read("(<= (sum i 0 k (/ 1 (^ (+ i 1) 2))) (- 2 (/ 2 (+ k 1))))")
            ),
        ),
    ),
    "witness": problem("(exists c (< (^ a 3) (^ c 3)))", hints=(Witness((read("(+ a 1)"),)),)),
    "lemma": problem(
        "(<= (* 2 (Σ x[i])) (+ n (Σ (^ x[i] 2))))",
        hints=(Lemma(read("(∀ (<= (* 2 x[i]) (+ 1 (^ x[i] 2))))"), ()),),
    ),
    "use": problem(
        "(<= (Σ y[(* 2 i)]) n)",
        "(∀ (<= y[(* 2 i)] 1))",
        hints=(Use(BOUNDED, (("x", (("j",), read("y[(* 2 j)]"))),)),),
    ),
}

FALSE = {
    "termwise": problem("(< (Σ x[i]) n)", "(∀ (<= x[i] 1))", "(<= 2 n)"),
    "harmonic": problem("(<= (sum t 1 (+ n 1) (/ 1 t)) 2)"),
    "squares": problem("(<= (^ (Σ x[i]) 2) (Σ (^ x[i] 2)))"),
    "exponential": problem("(<= (exp (Σ x[i])) (product i 0 n (+ 1 x[i])))", "(∀ (<= 0 x[i]))"),
    "loop": problem("(< (apply F n) 14/5)", recursions=HALVING),
    "Cournot": problem("(= q 0)", "(forall d (<= (* d (- 1 d)) (* q (- 1 q))))"),
    "a false lemma": problem("(<= (Σ x[i]) n)", hints=(Use(problem("(<= (Σ x[i]) n)")),)),
}


@pytest.mark.parametrize("name", LIBRARY)
def test_the_kernel_accepts_each_lemma_of_the_library(name):
    assert verdict(LIBRARY[name])


@pytest.mark.parametrize("name", TRUE)
def test_a_true_statement_is_proved(name):
    assert verdict(TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_a_false_statement_is_refuted(name):
    assert not verdict(FALSE[name])
