"""What the function of a claim returns: one of these, or a list of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from gamecert.core.exact import excerpt
from gamecert.follow.functions import all_of
from gamecert.follow.term import CannotFollow, Formula, Truth, formula_expr
from gamecert.prover.decide import EFFORT, Certificate
from gamecert.prover.hints import Hint

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import ArrayLike

Point: TypeAlias = Mapping[str, Fraction | int | str]
Sampler: TypeAlias = Callable[["Generator", int], "ArrayLike"]


@dataclass(frozen=True, kw_only=True, eq=False)
class ForAll:
    """For all real values of the variables: if each of `given` holds, so does `then`.

    `but_not` is a nearby false goal, or a whole statement with weaker hypotheses. It must be
    refuted, which shows that the check can fail. `using` helps the search for a proof.
    `counterexample` is a point to try first: on `then`, and on `but_not` if `then` holds.
    """

    given: Sequence[Truth] = ()
    then: Truth
    but_not: "Truth | ForAll | None" = None
    using: Sequence[Hint] = ()
    counterexample: Point | None = None
    effort: int = EFFORT

    def __post_init__(self) -> None:
        _read_once(self, "given", "using")

    def join_paths(self, other: "ForAll", join: Callable[[Any, Any], Any]) -> "ForAll":
        """The runner's hook for a claim whose own function branches."""
        pairs: Iterable[tuple[Truth, Truth]] = zip(self.given, other.given, strict=True)
        if len(self.given) != len(other.given):
            pairs = [(all_of(self.given), all_of(other.given))]
        return replace(
            self,
            given=[a if formula_expr(a) == formula_expr(b) else join(a, b) for a, b in pairs],
            then=join(self.then, other.then),
            but_not=join(self.but_not, other.but_not),
            using=list(dict.fromkeys((*self.using, *other.using))),
        )

    def on_failed_path(self, undefined: Formula) -> "ForAll":
        """Where the function raised, the goal is undefined: the hypotheses must rule that out."""
        return replace(self, then=undefined)


@dataclass(frozen=True, kw_only=True, eq=False)
class Exists:
    """Some real values of the variables satisfy all of `such_that`. `witness` is tried first."""

    such_that: Sequence[Truth]
    witness: Point | None = None
    using: Sequence[Hint] = ()

    def __post_init__(self) -> None:
        _read_once(self, "such_that", "using")

    def join_paths(self, other: "Exists", join: Callable[[Any, Any], Any]) -> "Exists":
        return replace(self, such_that=[join(all_of(self.such_that), all_of(other.such_that))])

    def on_failed_path(self, undefined: Formula) -> "Exists":
        return replace(self, such_that=[undefined])

    def negation(self) -> ForAll:
        if not self.such_that:
            raise CannotFollow("such_that is empty")
        *given, last = self.such_that
        goal = ~all_of([last]) if isinstance(last, Formula) else not last
        return ForAll(given=given, then=goal, using=self.using, counterexample=self.witness)


@dataclass(frozen=True)
class Certified:
    """A certificate from another search, such as a game's. It supports the claim if the kernel
    accepts it and `says` is true of the statement that it proves."""

    certificate: Certificate
    says: Callable[[Any], bool]


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """`sample(generator, runs)` gives independent draws in `bounds` whose expectation is `mean`.

    `biased` is the same with a slight fault. The test must tell the two apart.
    """

    label: str
    sample: Sampler
    mean: Fraction
    biased: Sampler
    bounds: tuple[Fraction | int, Fraction | int] = (0, 1)
    runs: int = 200_000


@dataclass(frozen=True, kw_only=True)
class Instances:
    """`holds(case)` is true of each case, and the faulty variant `but_not` fails on one of them."""

    label: str
    cases: Sequence[Any]
    holds: Callable[[Any], bool]
    but_not: Callable[[Any], bool]


Part: TypeAlias = ForAll | Exists | Certified | Simulation | Instances


def _read_once(statement: object, *names: str) -> None:
    """A generator would be empty the second time that it is read."""
    for name in names:
        value = getattr(statement, name)
        if not isinstance(value, Iterable):
            raise CannotFollow(f"{name} takes a list, such as {name}=[{excerpt(value)}]")
        object.__setattr__(statement, name, list(value))


def answer(value: object) -> bool:
    """What a test returned. A list or a generator is true whatever it holds, so it is refused."""
    if value not in (True, False):
        raise CannotFollow(f"a test must return True or False, not {excerpt(value)}")
    return bool(value)
