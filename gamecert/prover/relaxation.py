"""A floating-point linear program that suggests which columns an exact sum should use."""

from collections.abc import Sequence

import highspy
import numpy as np

from gamecert.kernel.polynomial import Monomial
from gamecert.prover.columns import Column

_MAX_ITERATIONS = 20_000


def support(columns: Sequence[Column]) -> list[Column] | None:
    """The columns that HiGHS uses, or None if it finds no combination."""
    # Row 0 says that the strict columns weigh 1 in all. Each other row is a monomial.
    rows: dict[Monomial, int] = {}
    indices: list[int] = []
    starts, values = [], []
    for column in columns:
        starts.append(len(indices))
        terms = column.polynomial.terms
        largest = max(map(abs, terms.values()), default=1)
        indices += [rows.setdefault(m, len(rows) + 1) for m in terms] + [0] * (column.sign == "<")
        values += [float(c / largest) for c in terms.values()] + [1.0] * (column.sign == "<")
    signed = np.array([column.sign != "=" for column in columns])
    sides = np.eye(1, len(rows) + 1)[0]
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(sides)
    program.col_cost_ = signed.astype(float)
    program.col_lower_ = np.where(signed, 0, -highspy.kHighsInf)
    program.col_upper_ = np.full(len(columns), highspy.kHighsInf)
    program.row_lower_ = program.row_upper_ = sides
    program.a_matrix_.start_ = [*starts, len(indices)]
    program.a_matrix_.index_, program.a_matrix_.value_ = indices, values
    solver = highspy.Highs()
    solver.silent()
    solver.setOptionValue("simplex_iteration_limit", _MAX_ITERATIONS)
    solver.passModel(program)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None
    weights = solver.getSolution().col_value
    return [column for column, weight in zip(columns, weights, strict=True) if weight]
