"""The meaning of terms and formulas over the real numbers.

A term becomes a polynomial. Whatever is not polynomial (a quotient, a branch, a root, an
integral) becomes a new symbol, with an axiom that is true at every point. A formula becomes a
literal of `Logic`, built from the one kind of atom "this polynomial is positive".

Each term and formula also yields a literal that says that it is *defined*: no division by zero,
no root of a negative, no logarithm of a non-positive. `and`, `or` and `if` guard as they do in
Python. Where a term is not defined its symbol stands for an arbitrary real.
"""

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from math import floor, isqrt
from typing import NamedTuple, TypeAlias

from gamecert.kernel.logic import FALSE, TRUE, Logic
from gamecert.kernel.polynomial import ONE, ZERO, Polynomial, constant, product, symbol, total
from gamecert.kernel.reading import Rejected, rational, require
from gamecert.kernel.syntax import Expr
from gamecert.kernel.work import spend

Bound: TypeAlias = tuple[str, ...]
"""The variables of integrals and derivatives that are in scope."""


class Symbol(NamedTuple):
    """What a symbol stands for, and what is always true of it."""

    kind: str
    expr: Expr
    axiom: int = TRUE


def real_power(base: Expr, exponent: Expr) -> Expr:
    """The value of `pow`."""
    at_zero = ("if", ("=", exponent, "0"), "1", "0")
    return ("if", ("<", "0", base), ("exp", ("*", exponent, ("ln", base))), at_zero)


class Language:
    def __init__(
        self,
        variables: list[str],
        values: Mapping[str, Fraction] | None = None,
        definitions: Sequence[tuple[str, Expr]] = (),
    ) -> None:
        """The variables are free, or else fixed at `values`. Each definition names a term."""
        self.logic = Logic()
        self.symbols: list[Symbol] = []
        self.atoms: dict[int, Polynomial] = {}
        self._atom_of: dict[Polynomial, int] = {}
        self._symbol_of: dict[Hashable, int] = {}
        self._terms: dict[tuple[Expr, Bound], tuple[Polynomial, int]] = {}
        self._formulas: dict[tuple[Expr, Bound], tuple[int, int]] = {}
        self._names = {
            name: (self.variable(name) if values is None else constant(values[name]), TRUE)
            for name in variables
        }
        for name, term in definitions:
            require(name.isidentifier() and name not in self._names, f"{name:.40} is no new name")
            self._names[name] = self.term(term)

    def variable(self, name: str) -> Polynomial:
        require(name.isidentifier(), f"{name!r:.40} is not the name of a variable")
        return self._symbol("variable", name, name)[0]

    def positive(self, polynomial: Polynomial) -> int:
        value = polynomial.value()
        if value is not None:
            return TRUE if value > 0 else FALSE
        polynomial = polynomial.scaled()
        atom = self._atom_of.get(polynomial)
        if atom is None:
            atom = self._atom_of[polynomial] = self.logic.proposition()
            self.atoms[atom] = polynomial
        return atom

    def nonnegative(self, polynomial: Polynomial) -> int:
        return -self.positive(-polynomial)

    def zero(self, polynomial: Polynomial) -> int:
        return self.logic.all_of((self.nonnegative(polynomial), self.nonnegative(-polynomial)))

    def formula(self, expr: Expr, bound: Bound = ()) -> tuple[int, int]:
        """The literals "it is true" and "it is defined"."""
        result = self._formulas.get((expr, bound))
        if result is None:
            result = self._formulas[expr, bound] = self._formula(expr, bound)
        return result

    def term(self, expr: Expr, bound: Bound = ()) -> tuple[Polynomial, int]:
        """The term's value, and the literal "it is defined"."""
        result = self._terms.get((expr, bound))
        if result is None:
            result = self._terms[expr, bound] = self._term(expr, bound)
        spend(len(result[0].terms))
        return result

    def _formula(self, expr: Expr, bound: Bound) -> tuple[int, int]:
        logic = self.logic
        match expr:
            case ("<" | "<=" | "=" as relation, left, right):
                gap, defined = self.term(("-", right, left), bound)
                test = {"<": self.positive, "<=": self.nonnegative, "=": self.zero}[relation]
                return test(gap), defined
            case ("not", operand):
                truth, defined = self.formula(operand, bound)
                return -truth, defined
            case ("and" | "or" as connective, *operands):
                sign = 1 if connective == "and" else -1
                parts = [self.formula(operand, bound) for operand in operands]
                defined = TRUE  # An operand is reached only if those before it did not decide.
                for truth, own in reversed(parts):
                    defined = logic.all_of((own, logic.implies(sign * truth, defined)))
                return sign * logic.all_of(sign * truth for truth, _ in parts), defined
        raise Rejected(f"not a formula: {expr!r:.60}")

    def _term(self, expr: Expr, bound: Bound) -> tuple[Polynomial, int]:
        all_of = self.logic.all_of
        match expr:
            case str() if expr in bound:
                return self.variable(expr), TRUE
            case str() if expr.isidentifier():
                require(expr in self._names, f"the variable {expr:.40} is not declared here")
                return self._names[expr]
            case str():
                return constant(rational(expr)), TRUE
            case ("+" | "*" as operator, *operands):
                parts = [self.term(operand, bound) for operand in operands]
                combine = total if operator == "+" else product
                return combine(value for value, _ in parts), all_of(own for _, own in parts)
            case ("-", left, right):
                (a, a_defined), (b, b_defined) = self.term(left, bound), self.term(right, bound)
                return a - b, all_of((a_defined, b_defined))
            case ("/", left, right):
                (a, a_defined), (b, b_defined) = self.term(left, bound), self.term(right, bound)
                return a * self._inverse(b, right), all_of((a_defined, b_defined, -self.zero(b)))
            case ("^", base, exponent):
                power = rational(exponent)
                require(power.denominator == 1, "an exponent must be an integer")
                value, defined = self.term(base, bound)
                return value**power.numerator, defined
            case ("pow", base, exponent):
                (a, a_defined), (b, b_defined) = self.term(base, bound), self.term(exponent, bound)
                at_zero = all_of((self.nonnegative(a), self.nonnegative(b)))
                inside = self.logic.any_of((self.positive(a), at_zero))
                value = self.term(real_power(base, exponent), bound)[0]
                return value, all_of((a_defined, b_defined, inside))
            case ("if", _, _, _):
                return self._branch(expr, bound)
            case ("sqrt" | "ln" | "exp" | "floor" as function, operand):
                value, defined = self.term(operand, bound)
                if function in ("sqrt", "ln"):
                    inside = self.positive(value) if function == "ln" else self.nonnegative(value)
                    defined = all_of((defined, inside))
                return self._apply(function, value, expr), defined
            case ("integral", _, _, _, _):
                value, integrable = self.integral(expr, bound)
                ends = [self.term(end, bound)[1] for end in expr[2:4]]
                return value, all_of((*ends, integrable))
        raise Rejected(f"not a term: {expr!r:.60}")

    def integral(self, expr: Expr, bound: Bound) -> tuple[Polynomial, int]:
        """The integral's symbol, and "it exists", which only the rule `integrate` establishes."""
        operator, name, lower, upper, body = expr
        require(operator == "integral", "expected an integral")
        inside = self.binding(name, bound)
        ends = self.term(lower, bound)[0], self.term(upper, bound)[0]
        key = self.variable(name), ends, self.term(body, inside)
        exists = self._symbol("integrable", key, expr)[0]
        return self._symbol("integral", key, expr)[0], self.positive(exists)

    def binding(self, name: object, bound: Bound) -> Bound:
        """The scope of a new variable. Nothing is shadowed, so nothing is known of it yet."""
        if not isinstance(name, str) or not name.isidentifier():
            raise Rejected(f"{name!r:.40} is not the name of a variable")
        require(name not in bound and name not in self._names, f"{name:.40} is bound twice")
        return (*bound, name)

    def _branch(self, expr: Expr, bound: Bound) -> tuple[Polynomial, int]:
        all_of, implies = self.logic.all_of, self.logic.implies
        test, test_defined = self.formula(expr[1], bound)
        (a, a_defined), (b, b_defined) = self.term(expr[2], bound), self.term(expr[3], bound)
        defined = all_of((test_defined, implies(test, a_defined), implies(-test, b_defined)))
        if test in (TRUE, FALSE):
            return (a if test == TRUE else b), defined
        value, new = self._symbol("if", (test, a, b), expr)
        if new:
            cases = implies(test, self.zero(value - a)), implies(-test, self.zero(value - b))
            self._define(value, all_of(cases))
        return value, defined

    def _inverse(self, divisor: Polynomial, expr: Expr) -> Polynomial:
        if number := divisor.value():
            return constant(1 / number)
        value, new = self._symbol("inverse", divisor, ("/", "1", expr))
        if new:
            cases = self.zero(divisor), self.zero(value * divisor - ONE)
            self._define(value, self.logic.any_of(cases))
        return value

    def _apply(self, function: str, argument: Polynomial, expr: Expr) -> Polynomial:
        number = argument.value()
        if function == "ln" and number == 1:
            return ZERO
        if function == "exp" and number == 0:
            return ONE
        if function == "floor" and number is not None:
            return constant(floor(number))
        if function == "floor" and self._is_integer(argument):
            return argument
        if function == "sqrt" and number is not None and number >= 0:
            root = Fraction(isqrt(number.numerator), isqrt(number.denominator))
            if root * root == number:
                return constant(root)
        value, new = self._symbol(function, argument, expr)
        if new and function == "sqrt":
            is_root = self.logic.all_of((self.nonnegative(value), self.zero(value**2 - argument)))
            self._define(value, self.logic.implies(self.nonnegative(argument), is_root))
        if new and function == "floor":
            bounds = self.nonnegative(argument - value), self.positive(value + ONE - argument)
            self._define(value, self.logic.all_of(bounds))
        return value

    def _is_integer(self, polynomial: Polynomial) -> bool:
        return all(
            value.denominator == 1 and all(self.symbols[s].kind == "floor" for s in monomial)
            for monomial, value in polynomial.terms.items()
        )

    def _symbol(self, kind: str, key: Hashable, expr: Expr) -> tuple[Polynomial, bool]:
        """The symbol for a function of these arguments, and whether it is new."""
        number = self._symbol_of.setdefault((kind, key), len(self.symbols))
        new = number == len(self.symbols)
        if new:
            self.symbols.append(Symbol(kind, expr))
        return symbol(number), new

    def _define(self, value: Polynomial, axiom: int) -> None:
        [(number,)] = value.terms
        self.symbols[number] = self.symbols[number]._replace(axiom=axiom)
        self.logic.axiom((axiom,))
