"""A made-up paper with one claim of each kind. Its verdicts can be checked by eye."""

from fractions import Fraction

from gamecert.claims import Assumption, ForAll, Simulation, claim, theorem, unit, unsettled


@claim(
    "toy.eq1",
    source="Equation 1",
    expected="refuted",
    repair="toy.eq1.repaired",
    effect="The constant halves.",
)
def eq1(x):
    r"""A product is at most an eighth.

    For $x \in [0, 1]$, $x(1 - x) \le 1/8$.
    """
    goal = x * (1 - x) <= Fraction(1, 8)
    return ForAll(given=[unit(x)], then=goal, counterexample={"x": "1/2"})


@claim("toy.eq1.repaired")
def eq1_repaired(x):
    r"""A product is at most a quarter.

    For all $x$, $x(1 - x) \le \frac{1}{4}$.
    """
    return ForAll(then=4 * x * (1 - x) <= 1, but_not=4 * x * (1 - x) < 1)


@claim("toy.eq2", misprint="the sign is reversed")
def eq2(x):
    """A square is not negative.

    $x^2 \\ge 0$.
    """
    return ForAll(then=x * x >= 0, but_not=x * x > 0)


@unsettled("toy.eq3", repair="toy.eq2", effect="None.")
def eq3():
    """A step that does not follow."""


@theorem("toy.thm1", steps=["toy.eq1.repaired", "toy.eq2"], assumes=[Assumption.SUM])
def thm1():
    """The variance of $n$ coins is at most $n/4$.

    Sum toy.eq1.repaired over the coins.
    """


@theorem("toy.thm2", steps=["toy.eq2"], assumes=[Assumption.SUM])
def thm2():
    """A sum of squares is not negative."""


@unsettled("toy.thm10")
def thm10():
    """Nobody knows."""


@claim("toy.coin")
def coin():
    """A fair coin shows heads half the time."""
    return Simulation(
        label="coin",
        sample=lambda generator, runs: generator.random(runs) < 0.5,
        biased=lambda generator, runs: generator.random(runs) < 0.6,
        mean=Fraction(1, 2),
        runs=20_000,
    )


@claim("toy.markup", source="<i>§1</i>", misprint="[a](javascript:b)", effect="</dd><u>\x1b[31m")
def markup(x):
    r"""<script>document.title = "owned"</script> | *bold*

    <img src=x> $\text{</math><img src=y>} \href{javascript:z}{x} \style{color:red}{y} < z$
    """
    return ForAll(then=x < x + 1)
