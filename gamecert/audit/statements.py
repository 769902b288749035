"""What the function of a claim returns: one of these, or a list of them."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, get_args

from gamecert.core.exact import excerpt
from gamecert.follow.expression import Bound, associate, conjuncts, is_total, negate
from gamecert.follow.functions import (
    POINT,
    all_of,
    members,
    over_slot,
    with_plain_arguments,
)
from gamecert.follow.machine import Machine, primitive
from gamecert.follow.quantifiers import arity, at_bound
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.term import (
    INT,
    Formula,
    Truth,
    formula_expr,
    is_number,
    is_truth,
    mentioned,
    term_expr,
)
from gamecert.follow.values import Choice, has_span
from gamecert.kernel.syntax import Expr
from gamecert.prover.decide import EFFORT, Certificate
from gamecert.prover.hints import Hint, fact, has_greatest, is_greatest, lemma, split, square

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import ArrayLike

Point: TypeAlias = Mapping[str, Fraction | int | str | Sequence[Any] | Callable[..., Any]]
Sampler: TypeAlias = Callable[["Generator", int], "ArrayLike"]


class _Statement:
    def __bool__(self) -> NoReturn:
        raise TypeError("a statement has no truth value; return it from a claim, and check that")


@dataclass(frozen=True, kw_only=True, eq=False)
class ForAll(_Statement):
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
        for goal in (
            self.then,
            self.but_not if not isinstance(self.but_not, ForAll | None) else True,
        ):
            if not is_truth(goal) and POINT.get() is None:
                raise CannotFollow(f"a goal is a truth value, and {excerpt(goal)} is not one")


@dataclass(frozen=True, kw_only=True, eq=False)
class Exists(_Statement):
    """Some real values of the variables satisfy all of `such_that`. `witness` is tried first."""

    such_that: Sequence[Truth]
    witness: Point | None = None
    using: Sequence[Hint] = ()

    def __post_init__(self) -> None:
        _read_once(self, "such_that", "using")
        if not self.such_that:
            raise CannotFollow("such_that is empty")

    def negation(self) -> ForAll:
        *given, last = self.such_that
        goal = ~all_of([last])
        return ForAll(given=given, then=goal, using=self.using, counterexample=self.witness)


@dataclass(frozen=True)
class Certified(_Statement):
    """A certificate from another search, such as a game's. It supports the claim if the kernel
    accepts it and `says` is true of the statement that it proves."""

    certificate: Certificate
    says: Callable[[Any], bool]


@dataclass(frozen=True, kw_only=True)
class Simulation(_Statement):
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
class Instances(_Statement):
    """`holds(case)` is true of each case, and the faulty variant `but_not` fails on one of them."""

    label: str
    cases: Sequence[Any]
    holds: Callable[[Any], bool]
    but_not: Callable[[Any], bool]


Part: TypeAlias = ForAll | Exists | Certified | Simulation | Instances


def _follow_statement(kind: Any) -> None:
    """The kernel asks that a statement's formulas be defined, so their obligations are met."""

    @primitive(kind)
    def model(m: Machine, /, *arguments: Any, **keywords: Any) -> Any:
        start, births = m.call_start
        for name in ("counterexample", "witness"):
            if isinstance(point := keywords.get(name), dict):
                keywords[name] = {x: _suggested(m, value) for x, value in point.items()}
        field = "such_that" if kind is Exists else "given"  # Its negation takes them as given.
        value = keywords.get(field)
        doubts = (
            0 if value is None else m.doubts.behind(value) | m.doubts.of(m.doubts.places, value)
        )
        m.doubts.current = doubts

        def made(given: list[Any], named: dict[str, Any]) -> Any:
            nonlocal doubts
            doubts = m.doubts.current = doubts | m.doubts.current
            formulas = [named.get(name) for name in ("given", "then", "such_that")]
            if any(isinstance(one, _Statement) for one in members(formulas)):
                raise CannotFollow("statements do not nest; write for_all or for_some inside one")
            if isinstance(hypotheses := named.get(field), list):
                hypotheses[:] = _without_doubt(m, hypotheses)
            m.doubts.current = 0  # The next statement does not rest on this one.
            for listed in (named.get("given"), named.get("such_that")):
                if isinstance(listed, list):  # An array of comparisons gives each of them.
                    listed[:] = map(over_slot, members(listed))
                    list(map(formula_expr, listed))
            if any(map(has_span, (*given, *named.values()))):
                raise CannotFollow("only `given` and `such_that` take a list of symbolic length")
            m.path.obligations.stated(conjuncts(mentioned(formulas)), start, births)
            m.path.obligations.stated(mentioned([given, named]), math.inf, births)
            result = m.natively(kind, *given, **named)
            if isinstance(result, _Statement):
                lists = (one for one in vars(result).values() if type(one) is list)
                m.freeze(lists, "a statement cannot be changed; make its lists first")
            return result

        statement = with_plain_arguments(m, arguments, keywords, made)
        m.doubts.selecting |= doubts if type(statement) is Choice else 0
        return statement


def _without_doubt(m: Machine, hypotheses: list[Any]) -> Iterator[Any]:
    """Each is undefined where the code that computed it fails, unless others rule that out."""
    done = 0
    for position, hypothesis in enumerate(hypotheses):
        doubts = m.doubts.behind(hypothesis)
        for member in members([hypothesis]):
            if member is not True and (safe := m.safe_from(doubts & ~done)):
                done |= doubts
                member = where_safe(member, excluded(m, hypotheses[position:]), safe)
            yield member


def excluded(m: Machine, hypotheses: Sequence[Any]) -> Expr:
    """That one of those which rest on no doubt is false."""
    sure = members(m.doubts.sure(hypotheses))
    return associate("or", filter(is_total, (negate(formula_expr(over_slot(h))) for h in sure)))


def where_safe(hypothesis: Any, excuse: Expr, safe: list[Expr]) -> Formula:
    first = associate("or", [excuse, associate("and", safe)])
    return Formula(associate("and", [first, formula_expr(over_slot(hypothesis))]))


@dataclass(frozen=True)
class Suggestion:
    """A function of a suggested point, followed."""

    parameters: tuple[Bound, ...]
    body: Expr


def _suggested(m: Machine, value: Any) -> Any:
    if not callable(value) or is_number(value):
        return value
    names = tuple(Bound() for _ in range(arity(value)))
    return Suggestion(names, term_expr(at_bound(m, value, names, INT).value))


for _kind in (*get_args(Part), fact, square, split, lemma, has_greatest):
    _follow_statement(_kind)
primitive(is_greatest)(
    lambda m, *given: with_plain_arguments(m, given, {}, lambda a, _: is_greatest(*a))
)


def _read_once(statement: object, *names: str) -> None:
    """A generator would be empty the second time that it is read."""
    for name in names:
        value = getattr(statement, name)
        if not isinstance(value, Iterable):
            raise CannotFollow(f"{name} takes a list, such as {name}=[{excerpt(value)}]")
        object.__setattr__(statement, name, list(value) if name == "using" else members(value))


def answer(value: object) -> bool:
    """What a test returned. A list or a generator is true whatever it holds, so it is refused."""
    if getattr(value, "size", 1) != 1 or value not in (True, False):
        raise CannotFollow(f"a test must return True or False, not {excerpt(value)}")
    return bool(value)
