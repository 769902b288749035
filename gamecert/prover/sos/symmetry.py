"""The permutations that leave a system as it is, and the smaller blocks that they allow.

See Gatermann and Parrilo, "Symmetry groups, semidefinite programs, and sums of squares".
"""

from collections.abc import Sequence
from itertools import permutations, product
from math import factorial, prod
from typing import Any, NamedTuple

import flint
import numpy as np

from gamecert.prover.sos.charts import System
from gamecert.prover.sos.ring import Poly, Powers, terms

_MAX_CANDIDATES, _MAX_ORDER = 20_000, 120


class Symmetry(NamedTuple):
    """Variable k takes the exponent of `variables[k]`, and form k becomes `forms[k]`."""

    variables: tuple[int, ...]
    forms: tuple[int, ...]

    def powers(self, powers: Powers) -> Powers:
        return tuple([powers[v] for v in self.variables])

    def polynomial(self, polynomial: Poly) -> Poly:
        gens = polynomial.context().gens()
        return polynomial.compose(*(gens[self.variables.index(v)] for v in range(len(gens))))


def identity(system: System) -> Symmetry:
    return Symmetry(tuple(range(len(system.weights))), tuple(range(len(system.forms))))


def symmetries(system: System) -> list[Symmetry]:
    """A group of them, with the identity first."""
    size = len(system.weights)
    forms = [dict(terms(form)) for form in system.forms]
    equations = [dict(terms(sign * form)) for form in system.equations for sign in (1, -1)]
    classes: dict[Any, list[int]] = {}
    for v in range(size):
        look = tuple(sorted((m[v], c) for m, c in forms[0].items()))
        classes.setdefault((system.weights[v], system.signed[v], look), []).append(v)
    if prod(factorial(len(members)) for members in classes.values()) > _MAX_CANDIDATES:
        return [identity(system)]
    slots = np.argsort([v for members in classes.values() for v in members]).tolist()

    def match(moved: Symmetry, form: dict[Powers, Any], among: list[Any]) -> int | None:
        for position, other in enumerate(among):
            if len(other) == len(form) and all(
                other.get(moved.powers(m)) == c for m, c in form.items()
            ):
                return position
        return None

    group = []
    for choice in product(*map(permutations, classes.values())):
        flat = [v for members in choice for v in members]
        moved = Symmetry(tuple(flat[slot] for slot in slots), ())
        if all(match(moved, equation, equations) is not None for equation in equations[::2]):
            images = [k for form in forms if (k := match(moved, form, forms)) is not None]
            if sorted(images) == list(range(len(forms))) and images[0] == 0:
                group.append(Symmetry(moved.variables, tuple(images)))
                if len(group) > _MAX_ORDER:
                    return [identity(system)]
    return group or [identity(system)]


def restricted(basis: Any, conditions: Any) -> Any:
    """A basis, in rows, of the vectors in the span of `basis` that are orthogonal to conditions."""
    if not basis.nrows() or not conditions.nrows():
        return basis
    kernel, nullity = (conditions * basis.transpose()).nullspace()
    if nullity == basis.nrows():
        return basis
    rows = (matrix(kernel.transpose().tolist()[:nullity], basis.nrows()) * basis).tolist()
    whole = np.array(rows, dtype=object).reshape(nullity, basis.ncols())
    for row in whole:
        row //= np.gcd.reduce([int(entry) for entry in row if entry], dtype=object)
    return matrix(whole.tolist(), basis.ncols())


def matrix(rows: Sequence[Sequence[Any]], width: int) -> Any:
    return flint.fmpz_mat(rows) if len(rows) else flint.fmpz_mat(0, width)


def components(monomials: Sequence[Powers], group: Sequence[Symmetry]) -> list[Any]:
    """Bases of polynomials. Each invariant sum of squares is a sum of orbits of their squares."""
    size, position = len(monomials), {m: k for k, m in enumerate(monomials)}
    unit = np.eye(size, dtype=int)
    whole = matrix(unit.tolist(), size)
    images = [[position.get(g.powers(m), -1) for m in monomials] for g in group]
    if size == 1 or len(group) == 1 or min(map(min, images)) < 0:
        return [whole]
    # A sum that treats conjugate elements alike acts on each isotypic component as a number.
    central = np.zeros((size, size), dtype=int)
    numbers: dict[tuple[int, ...], int] = {}
    for g, image in zip(group, images, strict=True):
        central[range(size), image] += numbers.setdefault(_cycles(g), 3 ** len(numbers))
    values = np.linalg.eigvalsh(central)
    parts = [
        restricted(whole, matrix((central - value * unit).tolist(), size))
        for value in sorted({round(v) for v in values.tolist() if abs(v - round(v)) < 1e-6})
    ]
    parts.append(restricted(whole, matrix([row for part in parts for row in part.tolist()], size)))
    # Within a component, one eigenspace of commuting involutions generates all the rest.
    chosen: list[Symmetry] = []
    for g, image in sorted(zip(group, images, strict=True), key=lambda pair: _cycles(pair[0])):
        if max(_cycles(g)) == 2 and all(
            g.powers(h.variables) == h.powers(g.variables) for h in chosen
        ):
            chosen.append(g)
            sides = [matrix((unit[image] - sign * unit).tolist(), size) for sign in (1, -1)]
            parts = [min((restricted(part, side) for side in sides), key=_bulk) for part in parts]
    return [part for part in parts if part.nrows()]


def _bulk(basis: Any) -> tuple[bool, int, int]:
    """The smallest basis that is not empty gives the smallest program, and the shortest squares."""
    return not basis.nrows(), basis.nrows(), sum(map(bool, basis.entries()))


def _cycles(g: Symmetry) -> tuple[int, ...]:
    """The length of each variable's cycle, in order of length."""
    lengths = []
    for start in range(len(g.variables)):
        length, v = 1, g.variables[start]
        while v != start:
            length, v = length + 1, g.variables[v]
        lengths.append(length)
    return tuple(sorted(lengths))
