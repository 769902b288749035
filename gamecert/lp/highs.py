"""A guess at a linear program's optimal basis, by HiGHS in floats."""

from typing import Any

import numpy as np
from highspy import Highs, HighsBasisStatus, HighsLp, MatrixFormat, kHighsInf

from gamecert.core.watch import Watch


def optimal_basis(
    rows: tuple[Any, Any, Any], bounds: Any, costs: Any, watch: Watch, solver: str = "ipm"
) -> tuple[set[int], set[int]]:
    """The tight rows and basic columns where max costs·x, rows·x ≤ bounds, x ≥ 0 seems solved.

    `rows` is in compressed sparse form. Both sets are empty where HiGHS has nothing to offer.
    On degenerate programs, interior points and a crossover beat the simplex method tenfold.
    """
    watch.check()
    program, highs = HighsLp(), Highs()
    program.num_row_, program.num_col_ = len(bounds), len(costs)
    program.col_cost_ = -np.array(costs)
    program.col_lower_, program.col_upper_ = [0] * len(costs), [kHighsInf] * len(costs)
    program.row_lower_, program.row_upper_ = [-kHighsInf] * len(bounds), bounds
    matrix = program.a_matrix_
    matrix.format_, matrix.num_row_, matrix.num_col_ = (
        MatrixFormat.kRowwise,
        len(bounds),
        len(costs),
    )
    matrix.value_, matrix.index_, matrix.start_ = rows
    highs.silent()
    highs.setOptionValue("solver", solver)
    highs.passModel(program)
    highs.HandleUserInterrupt = True
    thread = highs.startSolve()  # This thread stays free to hear the clock and Ctrl-C.
    try:
        while not highs.wait(0.1)[0]:
            watch.check()
    finally:
        highs.cancelSolve()
        thread.join()
    found = highs.getBasis()
    tight = {r for r, status in enumerate(found.row_status) if status != HighsBasisStatus.kBasic}
    basic = {c for c, status in enumerate(found.col_status) if status == HighsBasisStatus.kBasic}
    return (tight, basic) if found.valid and len(tight) == len(basic) else (set(), set())
