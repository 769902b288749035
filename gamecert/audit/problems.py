"""From a followed statement to the prover's problem, with the claims that it cites."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from gamecert.audit.claim import Claim
from gamecert.audit.hinting import Cited
from gamecert.audit.statements import ForAll, Suggestion
from gamecert.audit.stating import Stated, state
from gamecert.core.exact import excerpt, rational
from gamecert.follow.expression import (
    BOUND_PREFIX,
    Bound,
    FunctionName,
    abbreviate,
    functions_in,
    has_binder,
    is_recursive,
    node,
    reached,
    written_out,
)
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.snapshot import undone
from gamecert.follow.term import formula_expr
from gamecert.kernel.binders import Lambda, substitute
from gamecert.kernel.syntax import Expr
from gamecert.prover.hints import Fact, Hint, Use
from gamecert.prover.problem import Problem

_SERIAL = re.compile(BOUND_PREFIX + r"\d{4,}")


@dataclass(frozen=True)
class Citing:
    """The claims that ids name, and the chain of those whose proofs are being put together."""

    claims: Mapping[str, Claim] = field(default_factory=dict)
    chain: tuple[Claim, ...] = ()
    followed: dict[object, Stated] = field(default_factory=dict)

    def entering(self, claim: Claim) -> "Citing":
        if any(claim.build is earlier.build for earlier in self.chain):
            raise CannotFollow(f"the argument is circular: {_name(claim)} uses itself")
        return Citing(self.claims, (*self.chain, claim), self.followed)

    def keep(self, build: object, stated: Stated) -> None:
        """Without the interpreter, which holds every object that the code made."""
        self.followed[build] = Stated(stated.parts, stated.ranges)

    def stated(self, claim: Claim) -> Stated:
        assert claim.build is not None
        claim.bindings.require()
        if claim.build not in self.followed:
            with undone(claim.build):
                self.keep(claim.build, state(claim.build))
        return self.followed[claim.build]

    def steps(self, statement: ForAll) -> tuple[Use, ...]:
        """A theorem's steps as lemmas, but for those that its hints use in their own way."""
        own = self.followed.get(self.chain[-1].build) if self.chain else None
        parts = [p for p in (own.parts if own else [statement]) if isinstance(p, ForAll)]
        cited = [hint.claim.build for part in parts for hint in _cited_in(part.using)]
        lemmas: list[Use] = []
        for id in self.chain[-1].lemmas if self.chain else ():
            step = self.claims.get(id)
            if step is None or step.build is None or step.build in cited:
                continue
            with suppress(Exception, SystemExit):  # The step's own check says what is wrong.
                lemmas += self.lemmas(step)[1]
        return tuple(lemmas)

    def lemmas(self, claim: Claim) -> tuple[Stated, list[Use]]:
        """Those of a claim's statements that can serve as lemmas."""
        inner, stated = self.entering(claim), self.stated(claim)
        parts = [p for p in stated.parts if isinstance(p, ForAll) and not _has_integral(p)]
        return stated, [_as_lemma(part, inner) for part in parts]


def _as_lemma(statement: ForAll, citing: Citing) -> Use:
    """Its hints are left unread until it has to be proved."""
    *_, problem = problems_of(statement)

    def with_hints() -> Iterator[Problem]:
        return (p for p in attempts(statement, citing) if replace(p, hints=()) == problem)

    return Use(problem, attempts=with_hints)


def _name(claim: Claim) -> str:
    return getattr(claim.build, "__name__", claim.heading.id)


def _cited_in(hints: Iterable[Any]) -> Iterator[Cited]:
    for hint in hints:
        yield from [hint] if isinstance(hint, Cited) else _cited_in(getattr(hint, "hints", ()))


def _has_integral(statement: ForAll) -> bool:
    formulas = [formula_expr(formula) for formula in (*statement.given, statement.then)]
    return any(expr[0] == "integral" for expr in reached(formulas))


def attempts(statement: ForAll, citing: Citing) -> Iterator[Problem]:
    """The problems to try in turn. A theorem's steps may also mislead the search."""
    problems = list(problems_of(statement, citing))
    if not _has_integral(statement) and (steps := citing.steps(statement)):
        yield replace(problems[-1], hints=(*steps, *problems[-1].hints))
    yield from problems


def problems_of(statement: ForAll, citing: Citing | None = None) -> Iterator[Problem]:
    """The statement for the prover. A power with a whole exponent is a product, or a real power;
    where there is no sum beside it, both are worth a try. It has hints only with `citing`."""
    formulas = [formula_expr(formula) for formula in (*statement.given, statement.then)]
    everything = [*formulas, *_mentioned(statement.using)]
    nodes = reached(everything)
    powers = any(expr[0] == "power" for expr in nodes)
    unbounded = any(map(has_binder, nodes)) or bool(functions_in(nodes))
    if not unbounded:
        yield _problem(statement, formulas, everything, citing, products=False)
    if unbounded or powers:
        if any(expr[0] == "integral" for expr in nodes):
            if unbounded:
                raise CannotFollow("an integral cannot stand beside a symbolic sum or a quantifier")
            return
        yield _problem(statement, formulas, everything, citing, products=True)


def _problem(
    statement: ForAll,
    formulas: list[Expr],
    everything: list[Expr],
    citing: Citing | None,
    *,
    products: bool,
) -> Problem:
    (*hypotheses, goal), definitions = abbreviate(formulas, products=products)
    names = functions_in(reached(everything))
    groups = {id(name.recursion[1]): name.recursion for name in names if is_recursive(name)}

    bound: dict[str, str] = {}

    def renamed(expr: Expr) -> Expr:
        """The follower never repeats a bound name, but a stored proof is found by its problem."""
        if not isinstance(expr, str):
            return tuple(map(renamed, expr))
        serial = _SERIAL.fullmatch(expr)
        return bound.setdefault(expr, f"{BOUND_PREFIX}{1000 + len(bound)}") if serial else expr

    def plain(expr: Expr) -> Expr:
        return renamed(written_out(expr, products=products))

    recursions = tuple(
        (
            plain(counter),
            tuple((str(f), tuple(map(plain, p)), plain(a), plain(b)) for f, p, a, b in group),
        )
        for counter, group in sorted(groups.values(), key=lambda g: int(g[1][0][0][2:]))
    )
    functions = {str(name): name.arity or 1 for name in names if not is_recursive(name)}
    guess = statement.counterexample
    rules = {x: v for x, v in (guess or {}).items() if isinstance(v, Suggestion | list | tuple)}
    return Problem(
        tuple(hypotheses),
        goal,
        tuple(_hint(hint, plain, citing) for hint in statement.using) if citing else (),
        None if guess is None else {x: rational(v) for x, v in guess.items() if x not in rules},
        statement.effort,
        tuple(definitions),
        tuple(functions.items()),
        recursions,
        tuple((f, _rule(f, rules[f], n, plain)) for f, n in functions.items() if f in rules),
    )


def _rule(name: str, suggested: Any, indices: int, plain: Callable[[Expr], Expr]) -> Lambda:
    """A suggested function, or a list, which is 0 beyond its ends."""
    parameters = tuple(f"i{k + 1}" for k in range(indices))
    misfit = CannotFollow(f"what is suggested for {name} must take {indices} argument(s)")

    def entries(rows: Any, depth: int) -> Expr:
        if isinstance(rows, list | tuple) != (depth < indices):
            raise misfit
        if depth == indices:
            return str(rational(rows))
        body: Expr = "0"
        for k in reversed(range(len(rows))):
            body = "if", ("=", parameters[depth], str(k)), entries(rows[k], depth + 1), body
        return body

    if not isinstance(suggested, Suggestion):
        return parameters, entries(suggested, 0)
    if len(suggested.parameters) != indices:
        raise misfit
    renaming = dict(zip(map(plain, suggested.parameters), parameters, strict=True))
    return parameters, substitute(plain(suggested.body), renaming)


def _mentioned(hints: Iterable[Any]) -> Iterator[Expr]:
    for hint in hints:
        if not isinstance(hint, Hint | Cited):
            raise CannotFollow(f"{excerpt(hint)} is not a hint")
        for name, value in vars(hint).items():
            if name == "hints":
                yield from _mentioned(value)
            elif name in ("arguments", "terms"):
                yield from value
            elif name == "values":
                yield from (v[1] if type(v) is tuple else v for _, v in value)
            elif name not in ("name", "claim"):
                yield value


def _hint(hint: Any, plain: Callable[[Expr], Expr], citing: Citing) -> Any:
    if isinstance(hint, Cited):
        return _resolved(hint, plain, citing)
    fields: dict[str, Any] = {}
    for name, value in vars(hint).items():
        if name == "hints":
            fields[name] = tuple(_hint(inner, plain, citing) for inner in value)
        elif name in ("arguments", "terms"):
            fields[name] = tuple(map(plain, value))
        elif not (isinstance(hint, Fact) and name == "name"):
            fields[name] = plain(value)
    return replace(hint, **fields)


def _resolved(cited: Cited, plain: Callable[[Expr], Expr], citing: Citing) -> Use:
    name, (stated, lemmas) = _name(cited.claim), citing.lemmas(cited.claim)
    if len(stated.parts) != 1 or not lemmas:
        raise CannotFollow(f"to be used, {name} must state one ForAll, with no integral")
    problem = lemmas[0].problem
    arities, substitution = dict(problem.functions), []
    for parameter, value in cited.values:
        if parameter not in stated.ranges:
            raise CannotFollow(f"{name} has no parameter {parameter}")
        if type(value) is FunctionName:
            value.arity = value.arity or arities.get(parameter, 1)
            names = tuple(Bound() for _ in range(value.arity))
            value = names, node("apply", value, *names)
        if (type(value) is tuple) != (stated.ranges[parameter] in ("sequence", "function")):
            raise CannotFollow(f"in {name}, {parameter} is {stated.ranges[parameter]}")
        if parameter in arities:
            substitution.append((parameter, (tuple(map(plain, value[0])), plain(value[1]))))
        elif parameter in problem.variables():
            substitution.append((parameter, plain(value)))
    return replace(lemmas[0], substitution=tuple(substitution))
