"""The named facts on ln, exp and floor. Each is true for all real arguments.

With the axioms of `language.py`, this is all the analysis that the kernel takes on trust.
"""

from collections.abc import Callable

from gamecert.kernel.syntax import Expr

SERIES_TERMS = 12


def _when(conditions: list[Expr], consequence: Expr) -> Expr:
    return ("or", ("not", ("and", *conditions)), consequence)


def _alike(first: Expr, second: Expr) -> Expr:
    return ("and", ("or", ("not", first), second), ("or", ("not", second), first))


def ln_tangent(a: Expr, b: Expr) -> Expr:
    """ln is concave: b·(ln a − ln b) ≤ a − b. So it is also increasing, and ln a ≤ a − 1."""
    gap = ("*", b, ("-", ("ln", a), ("ln", b)))
    return _when([("<", "0", a), ("<", "0", b)], ("<=", gap, ("-", a, b)))


def ln_product(a: Expr, b: Expr) -> Expr:
    """ln(a·b) = ln a + ln b."""
    both = ("+", ("ln", a), ("ln", b))
    return _when([("<", "0", a), ("<", "0", b)], ("=", ("ln", ("*", a, b)), both))


def ln_upper(u: Expr) -> Expr:
    """(4u + 2)·ln u ≤ (u − 1)(u + 5), which is tight to third order at 1."""
    scaled = ("*", ("+", ("*", "4", u), "2"), ("ln", u))
    return _when([("<", "0", u)], ("<=", scaled, ("*", ("-", u, "1"), ("+", u, "5"))))


def ln_lower(u: Expr) -> Expr:
    """2(u − 1) ≤ (u + 1)·ln u, for u ≥ 1."""
    scaled = ("*", ("+", u, "1"), ("ln", u))
    return _when([("<=", "1", u)], ("<=", ("*", "2", ("-", u, "1")), scaled))


def ln_series(u: Expr) -> Expr:
    """ln u = 2·artanh z with z = (u − 1)/(u + 1): a partial sum, and a bound on the rest."""
    z = ("/", ("-", u, "1"), ("+", u, "1"))
    *head, following = (
        ("*", f"2/{power}", ("^", z, str(power))) for power in range(1, 2 * SERIES_TERMS + 2, 2)
    )
    rest = ("/", following, ("-", "1", ("^", z, "2")))
    between = ("and", ("<=", ("+", *head), ("ln", u)), ("<=", ("ln", u), ("+", *head, rest)))
    return _when([("<=", "1", u)], between)


def ln_increasing(a: Expr, b: Expr) -> Expr:
    """a < b exactly if ln a < ln b."""
    return _when([("<", "0", a), ("<", "0", b)], _alike(("<", a, b), ("<", ("ln", a), ("ln", b))))


def exp_increasing(a: Expr, b: Expr) -> Expr:
    """a < b exactly if exp a < exp b."""
    return _alike(("<", a, b), ("<", ("exp", a), ("exp", b)))


def exp_inverse(a: Expr) -> Expr:
    """exp a > 0, and ln(exp a) = a."""
    return ("and", ("<", "0", ("exp", a)), ("=", ("ln", ("exp", a)), a))


def exp_tangent(a: Expr, b: Expr) -> Expr:
    """exp is convex: exp b·(1 + a − b) ≤ exp a."""
    return ("<=", ("*", ("exp", b), ("+", "1", ("-", a, b))), ("exp", a))


def exp_sum(a: Expr, b: Expr) -> Expr:
    """exp(a + b) = exp a·exp b."""
    return ("=", ("exp", ("+", a, b)), ("*", ("exp", a), ("exp", b)))


def floor_gap(a: Expr) -> Expr:
    """No integer lies strictly between 0 and 1."""
    return ("or", ("<=", ("floor", a), "0"), ("<=", "1", ("floor", a)))


FACTS: dict[str, Callable[..., Expr]] = {
    "ln_tangent": ln_tangent,
    "ln_product": ln_product,
    "ln_upper": ln_upper,
    "ln_lower": ln_lower,
    "ln_series": ln_series,
    "ln_increasing": ln_increasing,
    "exp_increasing": exp_increasing,
    "exp_inverse": exp_inverse,
    "exp_tangent": exp_tangent,
    "exp_sum": exp_sum,
    "floor_gap": floor_gap,
}
