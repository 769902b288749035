"""Print each benchmark beside its peer. A module here that defines `rows(seed)` is a group."""

import argparse
import os
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Row


def line(row: Row) -> str:
    peer_time = ratio = goal = ""
    if row.peer_seconds is not None:
        bound = "> " if row.peer_unfinished else ""
        speedup = row.peer_seconds / row.seconds
        peer_time, ratio = f"{bound}{row.peer_seconds:.3g} s", f"{bound}{speedup:,.1f}×"
        if row.goal is not None:
            goal = f"{row.goal:g}× {'met' if speedup >= row.goal else 'missed'}"
    cells = (row.job, f"{row.seconds:.3g} s", row.peer, peer_time, ratio, goal, row.note)
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", help="module names; all by default")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # one core each
        os.environ[variable] = "1"
    modules = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    print("| Job | gamecert | Peer | Peer's time | Ratio | Goal | Note |\n" + "| --- " * 7 + "|")
    for name in options.groups or [name for name in modules if not name.startswith("_")]:
        group = import_module(f"benchmarks.{name}")
        for row in group.rows(options.seed) if hasattr(group, "rows") else ():
            print(line(row), flush=True)


if __name__ == "__main__":
    main()
