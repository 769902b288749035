"""The semidefinite solver, the blocks that symmetry gives, and zeros, against known answers."""

from itertools import product

import numpy as np
import pytest

from gamecert.prover.budget import Budget, GaveUp
from gamecert.prover.sos.blocks import monomials_of
from gamecert.prover.sos.charts import System
from gamecert.prover.sos.ring import ring
from gamecert.prover.sos.samples import Samples
from gamecert.prover.sos.semidefinite import interior
from gamecert.prover.sos.symmetry import components, symmetries
from gamecert.prover.sos.zeros import off_grid, on_grid

a, b, c = ring(3).gens()


def system(target, signed=False):
    return System((4, 4, 4), (signed,) * 3, (target,), (), 0)


def orthogonal_to(matrices, count, random):
    """Random equations that the matrices meet."""
    rows = [random.standard_normal((count, *m.shape)) for m in matrices]
    rows = [r + r.transpose(0, 2, 1) for r in rows]
    share = sum(np.tensordot(r, m) for r, m in zip(rows, matrices, strict=True))
    share /= sum(np.vdot(m, m) for m in matrices)
    return [r - share[:, None, None] * m for r, m in zip(rows, matrices, strict=True)]


@pytest.mark.parametrize("seed", range(5))
def test_a_planted_definite_solution_is_matched(seed):
    random = np.random.default_rng(seed)
    planted = [f @ f.T + np.eye(len(f)) for f in (random.normal(size=(n, n)) for n in (5, 3, 1))]
    rows = orthogonal_to(planted, 15, random)
    found = interior(rows, Budget(1000))
    residual = sum(np.tensordot(r, x) for r, x in zip(rows, found.primal, strict=True))
    assert abs(residual).max() < 1e-2 * found.margin
    assert min(np.linalg.eigvalsh(x)[0] for x in found.primal) >= found.margin > 0


def test_a_space_with_no_semidefinite_matrix_has_no_solution():
    rows = orthogonal_to([np.diag([3.0, -1.0])], 2, np.random.default_rng(0))
    assert interior(rows, Budget(1000)) is None
    with pytest.raises(GaveUp):
        interior(rows, Budget(0))


def test_groups_and_the_multiplicities_of_their_representations():
    symmetric, cyclic = system(a * b + b * c + c * a), system(a * a * b + b * b * c + c * c * a)
    assert [len(symmetries(s)) for s in (symmetric, cyclic, system(a * a * b + c**3))] == [6, 3, 1]
    # The ten cubic monomials hold the trivial representation of S₃ and the standard one three
    # times each, and the sign once.
    parts = components(monomials_of((4, 4, 4), 12, ()), symmetries(symmetric))
    assert sorted(part.nrows() for part in parts) == [1, 3, 3]


def test_the_zeros_of_schurs_form_are_on_the_grid():
    schur = a * (a - b) * (a - c) + b * (b - c) * (b - a) + c * (c - a) * (c - b)
    found = on_grid(Samples(system(-schur, signed=True)))
    points = {tuple(zero.conditions([(1, 0, 0), (0, 1, 0), (0, 0, 1)])[0]) for zero in found}
    assert points == {p for p in product((0, 1), repeat=3) if sum(p) >= 2}


def test_an_irrational_zero_gives_its_minimal_polynomial():
    form = system(-((a**3 - 2 * b**3) ** 2) - (c - b) ** 2 * (a * a + b * b + c * c) ** 2)
    zero, *_ = off_grid(form, Samples(form))
    rows = np.array(zero.conditions([(3, 0, 0), (2, 1, 0), (1, 2, 0), (0, 3, 0)]), dtype=object)
    assert len(rows) == 3 and not (rows @ [1, 0, 0, -2]).any() and (rows @ [1, 0, 0, -3]).any()
