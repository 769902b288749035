"""HiGHS, through CVXPY. It cannot be interrupted, so a large program gets a process of its own."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from tempfile import TemporaryFile
from typing import Any

_OWN_PROCESS_FROM = 100_000


def optimal_basis(
    rows: tuple[list[float], list[int], list[int]],
    bounds: list[float],
    costs: list[float],
    check: Callable[[], None],
) -> tuple[set[int], set[int]]:
    """The tight rows and basic columns where max costs·x, rows·x ≤ bounds, x ≥ 0 seems solved.

    `rows` is in compressed sparse form. Both sets are empty where HiGHS has nothing to offer.
    """
    check()
    if len(rows[0]) < _OWN_PROCESS_FROM:
        return _solve(rows, bounds, costs)
    with TemporaryFile() as program:
        pickle.dump((rows, bounds, costs), program)
        program.seek(0)
        command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
        with subprocess.Popen(command, stdin=program, stdout=pipe, stderr=pipe) as solver:
            try:
                while True:
                    check()
                    with suppress(subprocess.TimeoutExpired):
                        answer, errors = solver.communicate(timeout=0.1)
                        break
            finally:
                solver.kill()
    if solver.returncode:  # A signal is how the system ends a process that is out of memory.
        raise MemoryError if solver.returncode < 0 else RuntimeError(errors.decode())
    basis: tuple[set[int], set[int]] = pickle.loads(answer)
    return basis


def _solve(rows: Any, bounds: list[float], costs: list[float]) -> tuple[set[int], set[int]]:
    import cvxpy
    import numpy as np
    from highspy import HighsBasisStatus
    from scipy.sparse import csr_array

    x = cvxpy.Variable(len(costs), bounds=[0, None])
    matrix = csr_array(rows, shape=(len(bounds), len(costs)))
    problem = cvxpy.Problem(cvxpy.Maximize(np.array(costs) @ x), [matrix @ x <= bounds])
    # On these degenerate programs, interior points and a crossover beat simplex tenfold.
    options = {"highs_options": {"solver": "ipm"}}
    try:
        data, chain, _ = problem.get_problem_data(cvxpy.HIGHS)
        found = chain.solve_via_data(problem, data, solver_opts=options)["basis"]
    except cvxpy.SolverError:
        return set(), set()
    tight = {r for r, status in enumerate(found.row_status) if status != HighsBasisStatus.kBasic}
    basic = {c for c, status in enumerate(found.col_status) if status == HighsBasisStatus.kBasic}
    return (tight, basic) if found.valid and len(tight) == len(basic) else (set(), set())


if __name__ == "__main__":
    pickle.dump(_solve(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
