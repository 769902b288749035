"""Questions to z3 about conjunctions of polynomial constraints.

Problems go to z3 as SMT-LIB text, which is exact and much faster than its Python operators.
Limits are on z3's own count of steps, which does not depend on the machine. Arithmetic on long
numbers counts no steps, so each question has a limit on processor time as well.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from math import ceil, floor
from threading import Thread
from time import process_time
from typing import Any, TypeVar

import z3

from gamecert.kernel.polynomial import Monomial, Polynomial, constant, symbol
from gamecert.prover.algebra import Constraint, degree, symbols_of
from gamecert.prover.budget import Budget

_STEPS = 400_000
_MAX_SECONDS = 2.0
_POLL_SECONDS = 0.05

_INTERRUPTED: list[Any] = []
"""z3 can crash when it frees a context that was interrupted, so none is freed."""

_T = TypeVar("_T")


@dataclass(frozen=True)
class Answer:
    """At most one field is set. Irrational values in a model are approximated."""

    core: list[int] | None = None
    model: dict[int, Fraction] | None = None


def number(value: Fraction) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return f"(- {text})" if value < 0 else text


def _text(constraint: Constraint, name: Callable[[Monomial], str]) -> str:
    terms = constraint.polynomial.terms.items()
    summands = " ".join(f"(* {number(c)} {name(m)})" if m else number(c) for m, c in terms)
    return f"({constraint.relation} 0.0 (+ 0.0 {summands}))"


def _check(solver: Any, guards: Sequence[Any] = ()) -> Any:
    array = (z3.Ast * len(guards))(*(guard.as_ast() for guard in guards))
    code = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(guards), array)
    return z3.CheckSatResult(code)


def _core(solver: Any, guards: Sequence[Any]) -> list[int]:
    chosen = {guard.get_id() for guard in solver.unsat_core()}
    return [position for position, guard in enumerate(guards) if guard.get_id() in chosen]


class Smt:
    """One z3 context for one search, so that no answer depends on an earlier search."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._last: tuple[Sequence[Constraint], Answer] = (), Answer(model={})
        self._guards: dict[int, Any] = {}
        self._monomials: set[Monomial] = set()

    def close(self) -> None:
        """Let go of the context. Its megabytes would otherwise wait for the cycle collector."""
        for name in ("_linear", "_context"):
            vars(self).pop(name, None)
        self._guards, self._monomials = {}, set()

    @cached_property
    def _context(self) -> Any:
        """It takes milliseconds to make, and many searches ask nothing."""
        return z3.Context()

    @cached_property
    def _linear(self) -> Any:
        return self._solver("smt", 20 * _STEPS)

    def _solver(self, engine: str, steps: int) -> Any:
        if engine == "smt":
            solver = z3.SimpleSolver(ctx=self._context)
        else:
            solver = z3.Tactic("qfnra-nlsat", self._context).solver()
            solver.set(unsat_core=True)
        solver.set(rlimit=steps, ctrl_c=False)
        return solver

    def _watched(self, question: Callable[[], _T], share: float = 1) -> _T | None:
        """The answer, or None if it takes too long.

        z3 works on another thread, so that this one stays free to see Ctrl-C and the deadline.
        """
        answers: list[_T] = []
        errors: list[Exception] = []

        def ask() -> None:
            try:
                answers.append(question())
            except Exception as error:
                errors.append(error)

        worker, started = Thread(target=ask, daemon=True), process_time()
        try:
            worker.start()
            worker.join(_POLL_SECONDS)
            while worker.is_alive() and process_time() - started < share * _MAX_SECONDS:
                self._budget.spend(0)
                worker.join(_POLL_SECONDS)
        finally:
            if late := not (answers or errors):
                self._context.interrupt()
                _INTERRUPTED.append(self._context)
                self.close()  # The old context may be slow to stop.
        if late:
            self._budget.spend(round(1000 * share * _MAX_SECONDS))
            return None
        if errors:
            raise errors[0]
        return answers[0]

    def linear_core(
        self, literals: Sequence[int], meaning: Callable[[int], Constraint]
    ) -> list[int] | None:
        """Literals that conflict even if each monomial is taken for a variable of its own."""
        self._budget.spend(1)
        for literal in literals:
            if literal not in self._guards:
                self._guards[literal] = self._add_linear(f"l{len(self._guards)}", meaning(literal))
        guards = [self._guards[literal] for literal in literals]
        if self._watched(partial(_check, self._linear, guards)) != z3.unsat:
            return None
        return [literals[position] for position in _core(self._linear, guards)]

    def _add_linear(self, guard: str, constraint: Constraint) -> Any:
        def name(symbols: Monomial) -> str:
            return "m" + "_".join(map(str, symbols))

        new = [m for m in constraint.polynomial.terms if m not in self._monomials]
        self._monomials.update(new)
        self._linear.from_string(
            "".join(f"(declare-const {name(m)} Real)" for m in new)
            + f"(declare-const {guard} Bool)(assert (=> {guard} {_text(constraint, name)}))"
        )
        return z3.Bool(guard, self._context)

    def solve(self, constraints: Sequence[Constraint], share: float = 1) -> Answer:
        """Decide a conjunction over the reals, if z3 can within this share of its limits."""
        if self._last[0] == tuple(constraints):
            return self._last[1]
        answer = self._solve(constraints, share)
        if answer != Answer() or share == 1:
            self._last = tuple(constraints), answer
        return answer

    def _solve(self, constraints: Sequence[Constraint], share: float) -> Answer:
        variables = symbols_of(constraint.polynomial for constraint in constraints)
        script = "".join(f"(declare-const x{s} Real)" for s in variables) + "".join(
            f"(declare-const g{k} Bool)(assert (=> g{k} {_text(constraint, _product)}))"
            for k, constraint in enumerate(constraints)
        )

        def ask(solver: Any) -> Answer:
            guards = [z3.Bool(f"g{k}", solver.ctx) for k in range(len(constraints))]
            solver.from_string(script)
            result = _check(solver, guards)
            if result == z3.unsat:
                return Answer(core=_core(solver, guards) or list(range(len(guards))))
            if result == z3.sat:
                model = solver.model()
                return Answer(model={s: _value(model, f"x{s}") for s in variables})
            return Answer()

        for engine in _engines(constraints, len(variables))[: 2 if share == 1 else 1]:
            solver = self._solver(engine, round(share * _STEPS))
            answer = self._watched(partial(ask, solver), share) or Answer()
            self._budget.spend(round(500 * share) if answer == Answer() else 3)
            if answer != Answer():
                return answer
        return Answer()

    def minimal(
        self, constraints: Sequence[Constraint], core: list[int], share: float
    ) -> list[int]:
        """Shrink a core until z3, within this share of its limits, needs all of it."""
        for position in reversed(core):
            rest = [other for other in core if other != position]
            if len(rest) < len(core):
                smaller = self.solve([constraints[other] for other in rest], share).core
                core = core if smaller is None else [rest[k] for k in smaller]
        return core

    def simple_model(
        self, constraints: Sequence[Constraint], model: dict[int, Fraction], variables: list[int]
    ) -> dict[int, Fraction]:
        """Move the variables, one by one, to short fractions that still meet the constraints."""
        fixed = list(constraints)
        # Irrational values go first, while the other variables can still give way.
        for variable in sorted(variables, key=lambda s: model.get(s, 0).denominator < 10**15):
            for candidate in _simpler(model.get(variable, Fraction(0))):
                pin = Constraint("=", symbol(variable) - constant(candidate))
                moved = model
                if candidate != model.get(variable) or candidate.denominator > 1000:
                    moved = self.solve([*fixed, pin]).model or {}
                if moved:
                    model = moved
                    fixed.append(pin)
                    break
        return model

    def weights(self, columns: Sequence[Polynomial], signs: Sequence[str]) -> list[Fraction] | None:
        """Exact weights under which the columns sum to zero; see `cone.combination`."""
        self._budget.spend(2 + len(columns) // 2)
        rows: dict[Monomial, list[str]] = {}
        for k, column in enumerate(columns):
            for symbols, value in column.terms.items():
                rows.setdefault(symbols, []).append(f"(* {number(value)} w{k})")
        strict = " ".join(f"w{k}" for k, sign in enumerate(signs) if sign == "<")
        solver = self._solver("smt", 20 * _STEPS)
        solver.from_string(
            "".join(f"(declare-const w{k} Real)" for k in range(len(columns)))
            + "".join(f"(assert (<= 0.0 w{k}))" for k, sign in enumerate(signs) if sign != "=")
            + "".join(f"(assert (= 0.0 (+ 0.0 {' '.join(row)})))" for row in rows.values())
            + f"(assert (= 1.0 (+ 0.0 {strict})))"
        )
        if self._watched(partial(_check, solver)) != z3.sat:
            return None
        model = solver.model()
        return [_value(model, f"w{k}") for k in range(len(columns))]


def _engines(constraints: Sequence[Constraint], variables: int) -> list[str]:
    """Cell decomposition suits few variables; linearisation suits many."""
    if all(degree(constraint.polynomial) <= 1 for constraint in constraints):
        return ["smt"]
    return ["nlsat", "smt"] if variables <= 5 else ["smt", "nlsat"]


def _value(model: Any, name: str) -> Fraction:
    value = model.eval(z3.Real(name, model.ctx), model_completion=True)
    return Fraction((value.approx(20) if z3.is_algebraic_value(value) else value).as_string())


def _product(symbols: Monomial) -> str:
    return " ".join(f"x{s}" for s in symbols)


def _simpler(value: Fraction) -> list[Fraction]:
    """Fractions near a value, the shortest first."""
    if value.denominator <= 12:
        return [value]
    near = [
        Fraction(rounded(value * scale), scale)
        for scale in (1, 2, 4, 10, 100, 10**4, 10**8)
        for rounded in (round, floor, ceil)
    ]
    return list(dict.fromkeys([*near, value]))
