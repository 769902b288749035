"""Proofs for every n, written by hand, and the helpers that write them."""

from tests.kernel.writing import combine, e


def statement(variables, given, goal, kind="forall", **more):
    parts = {"variables": variables.split(), "hypotheses": [e(h) for h in given], "goal": e(goal)}
    return {"kind": kind} | parts | more


def certificate(claimed, *steps, lemmas=(), **witness):
    entries = [{"statement": c["statement"], "steps": c["proof"]["steps"]} for c in lemmas]
    proof = {"lemmas": entries, "steps": list(steps)} | witness
    return {"format": 2, "statement": claimed, "proof": proof}


def step(rule, **keys):
    return {"rule": rule} | {key: e(text) for key, text in keys.items()}


def have(formula, sources, *proof):
    sources = [source if isinstance(source, int) else e(source) for source in sources]
    return {"rule": "have", "from": sources, "formula": e(formula), "proof": list(proof)}


def done(*sources):
    return have("(or)", sources)


def function(parameters, body):
    return {"parameters": parameters.split(), "body": e(body)}


def use(lemma, **at):
    at = {name: e(value) if isinstance(value, str) else value for name, value in at.items()}
    return {"rule": "use", "lemma": lemma, "at": at}


NOT_NEGATIVE = "(forall x (<= 0 (apply f x)))"
INSTANCE = certificate(
    statement("a", [NOT_NEGATIVE], "(<= 0 (apply f a))", functions=[["f", 1]]),
    step("instance", formula=NOT_NEGATIVE, at="a"),
    done(0, 1),
)

ABOVE = "(exists y (< c y))"
UNBOUNDED = certificate(
    statement("", [], "(forall x (exists y (< x y)))"),
    step("witness", formula="(forall x (exists y (< x y)))", name="c"),
    step("instance", formula=ABOVE, at="(+ c 1)"),
    done(0, 1, 2),
)

SHIFTED = "(forall x (<= 0 (apply g (+ x 1))))"
USE = certificate(
    statement("", [SHIFTED], "(<= 0 (apply g (+ 2 1)))", functions=[["g", 1]]),
    use(0, a="2", f=function("z", "(apply g (+ z 1))")),
    done(0, 1),
    lemmas=[INSTANCE],
)

TWO = "(sum i 0 2 (apply x i))"
ONE, NONE = TWO.replace("2", "1"), TWO.replace("2", "0")
WRITTEN_OUT = certificate(
    statement("", [], f"(= {TWO} (+ (apply x 0) (apply x 1)))", functions=[["x", 1]]),
    step("unfold", expression=NONE, last="0"),
    step("unfold", expression=ONE, last="0"),
    step("unfold", expression=TWO, last="1"),
    have(f"(= {NONE} 0)", [1]),
    have(f"(= {ONE} (apply x 0))", [4, 2]),
    done(5, 3, 0),
)

# F(0) = 1 and F(t + 1) = 2·F(t), so F is positive.
POSITIVE = "(all k 0 n (< 0 (apply F k)))"
DOUBLES = (
    "(forall t (or (not (= (floor t) t)) (not (<= 0 t)) (= (apply F (+ t 1)) (* 2 (apply F t)))))"
)
BEFORE, SAME = "(apply F (- c 1))", "(apply F (+ (- c 1) 1))"
DOUBLING = certificate(
    statement("n", [], POSITIVE, recursions=[["t", [["F", [], "1", e("(* 2 (apply F t))")]]]]),
    step("induction", formula=POSITIVE, name="c"),  # 3
    step("congruence", left="(apply F c)", right="(apply F 0)"),
    have("(< 0 c)", ["(= (apply F c) 1)", 2, 3]),  # 5
    have("(or (< 0 c) (= (apply F c) 1))", [0, 2, 3, 4]),
    step("integer", term="c"),  # 7
    step("integer", term="(- c 1)"),
    step("instance", formula=DOUBLES, at="(- c 1)"),  # 9
    step("instance", formula=POSITIVE.replace(" n ", " c "), at="(- c 1)"),
    step("congruence", left="(apply F c)", right=SAME),  # 11
    have("(< 0 c)", [5, 6]),
    have(f"(= {SAME} (* 2 {BEFORE}))", [1, 2, 3, 7, 8, 9, 12]),  # 13
    have(f"(= (apply F c) {SAME})", [11]),
    done(13, 14, 2, 3, 7, 8, 10, 12),
)

# x = (1, 0, 0, ...) has a positive first term.
REFUTATION = certificate(
    statement("n", [], "(< 0 (sum i 0 n (apply x i)))", "exists", functions=[["x", 1]]),
    step("unfold", expression="(sum i 0 0 (if (= i 0) 1 0))", last="0"),
    step("unfold", expression="(sum i 0 1 (if (= i 0) 1 0))", last="0"),
    have("(= (sum i 0 0 (if (= i 0) 1 0)) 0)", [1]),
    have("(= (sum i 0 1 (if (= i 0) 1 0)) 1)", [3, 2]),
    done(4, 0),
    witness={"n": "1", "x": function("j", "(if (= j 0) 1 0)")},
)

# A square is not negative: the leaf names the one unknown v1.
SQUARE = certificate(
    statement("", [], "(<= 0 (^ (apply x 0) 2))", functions=[["x", 1]]),
    have("(or)", [0], combine("(< (^ v1 2) 0)", {"weight": "1", "factors": [], "squares": ["v1"]})),
)

PROOFS = {
    "instance": INSTANCE,
    "unbounded": UNBOUNDED,
    "use": USE,
    "written out": WRITTEN_OUT,
    "doubling": DOUBLING,
    "refutation": REFUTATION,
    "square": SQUARE,
}
