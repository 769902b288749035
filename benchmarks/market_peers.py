"""CP-SAT and toulbar2 on a market's integer tables. Each runs in a process of its own, since
OR-Tools and highspy bring clashing copies of HiGHS. Only the solver's own run is timed.
"""

from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from importlib.util import find_spec
from itertools import combinations, permutations
from multiprocessing import get_context
from time import process_time
from typing import Any

import numpy as np

from gamecert.finite.polymatrix.game import Array


def run(package: str, peer: Callable[..., Any], *arguments: Any) -> Any:
    """The peer's answer and its processor time, or None if it is not installed."""
    if find_spec(package) is None:
        return None
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(peer, *arguments).result()


def cp_sat(
    gains: Array, losses: Array, alpha: tuple[int, int], seconds: float
) -> tuple[list[tuple[int, ...]], float, bool]:
    """The equilibria found, the time, and whether it finished. `losses[i, j, a, b]` is i's to j."""
    from ortools.sat.python import cp_model

    (buyers, orders), (top, bottom) = gains.shape, alpha
    model = cp_model.CpModel()
    plays = [[model.new_bool_var("") for _ in range(orders)] for _ in range(buyers)]
    flat = [flag for flags in plays for flag in flags]
    for i, flags in enumerate(plays):
        model.add_exactly_one(flags)
        cost = top * losses[i].transpose(1, 0, 2) + (bottom - top) * losses[:, i].transpose(2, 0, 1)
        for a, b in permutations(range(orders), 2):
            extra = cp_model.LinearExpr.weighted_sum(flat, (cost[a] - cost[b]).ravel().tolist())
            model.add(extra <= int(bottom * (gains[i, a] - gains[i, b]))).only_enforce_if(flags[a])
    found = []

    class Collector(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            found.append(tuple(list(map(self.value, flags)).index(1) for flags in plays))

    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    solver.parameters.linearization_level = 0  # faster than its default on these markets
    start = process_time()
    # Its own time limit counts wall time, which a busy machine would cut short.
    with ThreadPoolExecutor(1) as pool:
        search = pool.submit(solver.solve, model, Collector())
        while not wait([search], 0.05).done:
            if process_time() - start > seconds:
                solver.stop_search()
    finished = search.result() in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return sorted(found), process_time() - start, finished


def toulbar2(gains: Array, losses: Array) -> tuple[int, float]:
    """The optimal welfare and the least time of three runs."""
    import pytoulbar2

    (buyers, orders), top, times = gains.shape, int(gains.max()), []
    for _ in range(3):
        network = pytoulbar2.CFN()
        for i in range(buyers):
            network.AddVariable(f"x{i}", range(orders))
            network.AddFunction([i], (top - gains[i]).tolist())
        for i, j in combinations(range(buyers), 2):
            network.AddFunction([i, j], np.ravel(losses[i, j] + losses[j, i].T).tolist())
        start = process_time()
        cost = network.Solve()[1]
        times.append(process_time() - start)
    return buyers * top - round(cost), min(times)
