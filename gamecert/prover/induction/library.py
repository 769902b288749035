"""The standard lemmas on sums, products and maxima. Each is proved from those before it."""

from gamecert.kernel.binders import implies, substitute, whole
from gamecert.kernel.syntax import Expr
from gamecert.prover.hints import Fact, Hint, Invariant, Lemma, Use
from gamecert.prover.problem import Problem


def _function(name: str, *arguments: Expr) -> Expr:
    return "apply", name, *(arguments or ["i"])


def _over(operator: str, body: Expr, low: Expr = "low", high: Expr = "high") -> Expr:
    return operator, "i", low, high, body


def _lemma(
    hypotheses: list[Expr],
    goal: Expr,
    functions: str = "f",
    arity: int = 1,
    hints: tuple[Hint, ...] = (),
) -> Problem:
    return Problem(tuple(hypotheses), goal, hints, functions=tuple((f, arity) for f in functions))


def _increasing(relation: str) -> Problem:
    rises = _over("all", (relation, ("+", _F, "c"), _NEXT))
    reached = relation, ("+", _F, ("*", "c", ("-", "j", "i"))), _function("f", "j")
    since = _over("all", reached, high="j")
    goal = "all", "j", "low", ("+", "high", "1"), since
    return _lemma([*_WHOLE, rises], goal, hints=(Invariant("j", "low", "high", since),))


def _decay() -> Problem:
    """By c ≤ exp(c − 1) at each step."""

    def bound(end: Expr) -> Expr:
        return "*", _FIRST, ("exp", ("*", ("-", "c", "1"), ("-", end, "low")))

    gain = "exp", ("*", ("-", "c", "1"), "t")
    later = "exp", ("*", ("-", "c", "1"), ("+", "t", "1"))
    given: list[Expr] = [("<=", "0", "c"), ("<=", "0", "a")]
    facts = Fact("exp_sum", (gain[1], ("-", "c", "1"))), Fact("exp_tangent", (("-", "c", "1"), "0"))
    step = Problem(
        (*given, ("<=", "x", ("*", "a", gain)), ("<=", "y", ("*", "c", "x"))),
        ("<=", "y", ("*", "a", later)),
        facts,
    )
    at = {"a": _FIRST, "c": "c", "t": ("-", "i", "low"), "x": _F, "y": _NEXT}
    hint = Invariant("i", "low", "high", ("<=", _F, bound("i")), (Use(step, tuple(at.items())),))
    shrinks = _over("all", ("<=", _NEXT, ("*", "c", _F)))
    hypotheses = [*_ORDERED, ("<=", "0", "c"), ("<=", "0", _FIRST), shrinks]
    return _lemma(hypotheses, ("<=", _END, bound("high")), hints=(hint,))


def _gronwall() -> Problem:
    def goal(end: Expr) -> Expr:
        return "<=", _function("f", end), ("*", _FIRST, _over("product", _G, high=end))

    steps = _over("all", ("and", ("<=", "0", _G), ("<=", _NEXT, ("*", _G, _F))))
    hint = Invariant("j", "low", "high", goal("j"))
    return _lemma([*_ORDERED, steps], goal("high"), "fg", hints=(hint,))


def _product_of_exp() -> Problem:
    def goal(end: Expr) -> Expr:
        return "=", _over("product", _F, high=end), ("exp", _over("sum", _G, high=end))

    step = Fact("exp_sum", (goal("j")[2][1], _function("g", "j")))
    hint = Invariant("j", "low", "high", goal("j"), (step,))
    return _lemma(
        [*_ORDERED, _over("all", ("=", _F, ("exp", _G)))], goal("high"), "fg", hints=(hint,)
    )


def _ln_of_a_product() -> Problem:
    def goal(end: Expr) -> Expr:
        product = _over("product", _F, high=end)
        logarithm = "=", ("ln", product), _over("sum", ("ln", _F), high=end)
        return "and", ("<", "0", product), logarithm

    step = Fact("ln_product", (_over("product", _F, high="j"), _function("f", "j")))
    hint = Invariant("j", "low", "high", goal("j"), (step,))
    return _lemma([*_ORDERED, _POSITIVE], goal("high"), hints=(hint,))


def _product_below_exp() -> Problem:
    """By x ≤ exp(x − 1) for each factor."""

    def goal(end: Expr) -> Expr:
        product = _over("product", _F, high=end)
        bound = "exp", _over("sum", ("-", _F, "1"), high=end)
        return "and", ("<=", "0", product), ("<=", product, bound)

    rise = "-", "x", "1"
    step = Problem(
        (("<=", "0", "x"), ("<=", "p", ("exp", "s"))),
        ("<=", ("*", "p", "x"), ("exp", ("+", "s", rise))),
        (Fact("exp_sum", ("s", rise)), Fact("exp_tangent", (rise, "0"))),
    )
    _, _, (_, product, (_, total)) = goal("j")
    use = Use(step, (("x", _function("f", "j")), ("p", product), ("s", total)))
    hint = Invariant("j", "low", "high", goal("j"), (use,))
    return _lemma([*_ORDERED, _NOT_NEGATIVE], goal("high"), hints=(hint,))


def _jensen() -> Problem:
    """Each term is at least the tangent at the mean."""
    mean = "/", _over("sum", ("*", _F, _G)), _SUM_F
    term, tangent = ("*", _F, ("exp", _G)), ("*", _F, ("exp", mean), ("-", ("+", "1", _G), mean))
    hints = (
        Lemma(_over("all", ("<=", tangent, term)), (Fact("exp_tangent", (_G, mean)),)),
        Lemma(("<=", _over("sum", tangent), _over("sum", term)), ()),
    )
    goal = "<=", ("*", _SUM_F, ("exp", mean)), _over("sum", term)
    return _lemma([*_WHOLE, _NOT_NEGATIVE, ("<", "0", _SUM_F)], goal, "fg", hints=hints)


def _log_sum() -> Problem:
    """Jensen's inequality for ln, at the points u/v. Each term is at most the tangent."""
    term, gap = ("*", "w", ("-", ("ln", "x"), ("ln", "y"))), ("-", ("ln", "b"), ("ln", "a"))
    sides = ("*", "b", ("-", term, ("*", "w", gap))), ("-", ("*", "z", "a"), ("*", "w", "b"))
    top, bottom = ("*", "x", "a"), ("*", "y", "b")
    each: list[Expr] = [("<=", "0", "w"), ("<", "0", "x"), ("<", "0", "y")]
    each += [("=", ("*", "z", "y"), ("*", "w", "x"))]
    positive = ("<", "0", "a"), ("<", "0", "b")
    facts = Fact("ln_tangent", (top, bottom)), *(Fact("ln_product", p[1:]) for p in (top, bottom))
    ratio = "-", ("ln", "x"), ("+", ("ln", "y"), gap)
    step = Lemma(("<=", ("*", bottom, ratio), ("-", top, bottom)), facts)
    tangent = Problem((*each, *positive), ("<=", *sides), (step,))
    quotient = Problem(positive, ("=", ("ln", ("/", "b", "a")), gap))

    at = {"w": _F, "x": _function("u"), "y": _function("v"), "z": _H, "a": _SUM_F, "b": _SUM_H}
    both = [{"a": _SUM_F, "b": _SUM_H}, {"a": _SUM_H, "b": _SUM_F}]
    left, right, term, gap = (substitute(expr, at) for expr in (*sides, term, gap))
    hints: tuple[Hint, ...] = (
        Lemma(_over("all", ("<=", left, right)), (Use(tangent, tuple(at.items())),)),
        *(Use(quotient, tuple(pair.items())) for pair in both),
    )
    given = [substitute(f, at) for f in positive] + [_over("all", substitute(("and", *each), at))]
    bound = "<=", _over("sum", term), ("*", _SUM_F, gap)
    goal = "and", bound, *(substitute(quotient.goal, pair) for pair in both)
    return _lemma([*_WHOLE, *given], goal, "fuvh", hints=hints)


def _extreme(operator: str) -> Problem:
    extreme = _over(operator, _F)
    bound = ("<=", _F, extreme) if operator == "max" else ("<=", extreme, _F)
    attained = _over("any", ("=", _F, extreme))
    return _lemma([*_WHOLE, ("<", "low", "high")], ("and", _over("all", bound), attained))


_F, _G, _H = map(_function, "fgh")
_NEXT, _FIRST, _END = (_function("f", at) for at in (("+", "i", "1"), "low", "high"))
_SUM_F, _SUM_G, _SUM_H = (_over("sum", body) for body in (_F, _G, _H))
_WHOLE = [whole("low"), whole("high")]
_ORDERED = [*_WHOLE, ("<=", "low", "high")]
_NOT_NEGATIVE, _POSITIVE = (_over("all", (relation, "0", _F)) for relation in ("<=", "<"))
_ENTRY = _function("f", "i", "j")
_AT_M = ("if", ("and", ("<=", "low", "m"), ("<", "m", "high")), _function("f", "m"), "0")

_SIGNS = [
    ("<", *pair)
    for pair in (("0", "x"), ("0", ("*", "c", "x")), ("x", "0"), (("*", "c", "x"), "0"))
]

LIBRARY = {
    "scaling": _lemma(
        [("<", "0", "c")], ("and", *(implies([_SIGNS[k]], _SIGNS[k ^ 1]) for k in range(4))), ""
    ),
    "induction": _lemma(
        [*_ORDERED, ("=", _FIRST, "1"), _over("all", implies([("=", _F, "1")], ("=", _NEXT, "1")))],
        ("=", _END, "1"),
    ),
    "linearity": _lemma(
        [_over("all", ("=", _H, ("+", ("*", "a", _F), ("*", "b", _G))))],
        ("=", _SUM_H, ("+", ("*", "a", _SUM_F), ("*", "b", _SUM_G))),
        "fgh",
    ),
    "count": _lemma(_ORDERED, ("=", _over("sum", "1"), ("-", "high", "low")), ""),
    "sum of zeros": _lemma([*_WHOLE, _over("all", ("=", "0", _F))], ("=", "0", _SUM_F)),
    "sum not negative": _lemma([*_WHOLE, _NOT_NEGATIVE], ("<=", "0", _SUM_F)),
    "sum positive": _lemma([*_WHOLE, ("<", "low", "high"), _POSITIVE], ("<", "0", _SUM_F)),
    "sum bounds its terms": _lemma(
        [*_WHOLE, _NOT_NEGATIVE], ("and", ("<=", "0", _SUM_F), _over("all", ("<=", _F, _SUM_F)))
    ),
    "positive term": _lemma([*_WHOLE, ("<", "0", _SUM_F)], _over("any", ("<", "0", _F))),
    "sum of integers": _lemma([*_WHOLE, _over("all", whole(_F))], whole(_SUM_F)),
    "product not negative": _lemma([*_WHOLE, _NOT_NEGATIVE], ("<=", "0", _over("product", _F))),
    "product positive": _lemma([*_WHOLE, _POSITIVE], ("<", "0", _over("product", _F))),
    "product at most 1": _lemma(
        [*_WHOLE, _NOT_NEGATIVE, _over("all", ("<=", _F, "1"))],
        ("and", ("<=", "0", _over("product", _F)), ("<=", _over("product", _F), "1")),
    ),
    "max": _extreme("max"),
    "min": _extreme("min"),
    "telescoping": _lemma(_ORDERED, ("=", _over("sum", ("-", _NEXT, _F)), ("-", _END, _FIRST))),
    "geometric": _lemma(
        [*_ORDERED, _over("all", ("=", _NEXT, ("*", "r", _F)))],
        ("=", ("*", ("-", "r", "1"), _SUM_F), ("-", _END, _FIRST)),
    ),
    "splitting": _lemma(
        [*_WHOLE, whole("m"), ("<=", "low", "m"), ("<=", "m", "high")],
        ("=", _SUM_F, ("+", _over("sum", _F, high="m"), _over("sum", _F, low="m"))),
    ),
    "shifting": _lemma(
        _WHOLE,
        ("=", _SUM_F, _over("sum", _function("f", ("+", "i", "low")), "0", ("-", "high", "low"))),
    ),
    "reversing": _lemma(
        [*_WHOLE, whole("m")],
        (
            "=",
            _SUM_F,
            _over(
                "sum",
                _function("f", ("-", "m", "i")),
                ("-", ("+", "m", "1"), "high"),
                ("-", ("+", "m", "1"), "low"),
            ),
        ),
    ),
    "single term": _lemma(
        [*_WHOLE, whole("m"), _over("all", ("or", ("=", "i", "m"), ("=", "0", _F)))],
        ("=", _SUM_F, _AT_M),
    ),
    "swapping": _lemma(
        [*_WHOLE, whole("start"), whole("end")],
        (
            "=",
            _over("sum", ("sum", "j", "start", "end", _ENTRY)),
            ("sum", "j", "start", "end", _over("sum", _ENTRY)),
        ),
        arity=2,
    ),
    "Cauchy-Schwarz": _lemma(
        [
            *_WHOLE,
            _NOT_NEGATIVE,
            _over("all", ("<=", "0", _G)),
            _over("all", ("<=", ("^", _H, "2"), ("*", _F, _G))),
        ],
        ("<=", ("^", _SUM_H, "2"), ("*", _SUM_F, _SUM_G)),
        "fgh",
    ),
    "Jensen": _jensen(),
    "log sum": _log_sum(),
    "increasing": _increasing("<="),
    "strictly increasing": _increasing("<"),
    "decay": _decay(),
    "Gronwall": _gronwall(),
    "product of exp": _product_of_exp(),
    "ln of a product": _ln_of_a_product(),
    "product below exp": _product_below_exp(),
}
