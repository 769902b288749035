"""The standard lemmas on sums, products and maxima. Each is proved from those before it."""

from gamecert.kernel.binders import implies, whole
from gamecert.kernel.syntax import Expr
from gamecert.prover.problem import Problem


def _function(name: str, *arguments: Expr) -> Expr:
    return "apply", name, *(arguments or ["i"])


def _over(operator: str, body: Expr, low: Expr = "low", high: Expr = "high") -> Expr:
    return operator, "i", low, high, body


def _lemma(hypotheses: list[Expr], goal: Expr, functions: str = "f", arity: int = 1) -> Problem:
    return Problem(tuple(hypotheses), goal, functions=tuple((f, arity) for f in functions))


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

LIBRARY = {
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
    "sum of integers": _lemma([*_WHOLE, _over("all", whole(_F))], whole(_SUM_F)),
    "product not negative": _lemma([*_WHOLE, _NOT_NEGATIVE], ("<=", "0", _over("product", _F))),
    "product positive": _lemma([*_WHOLE, _POSITIVE], ("<", "0", _over("product", _F))),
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
}
