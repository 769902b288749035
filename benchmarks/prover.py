"""The prover on a file of true inequalities: one line for each, then a line for each set.

Each line of the file is JSON, with `set`, `name`, `given` and `then`. Each gets a process of its
own, an empty cache and a limit on processor time. Libraries are imported before the clock starts.
"""

import argparse
import json
import multiprocessing
import os
import pkgutil
import resource
import statistics
import time
from collections.abc import Callable
from fnmatch import fnmatchcase
from importlib import import_module
from math import ceil
from pathlib import Path
from typing import Any, NamedTuple

Inequality = dict[str, Any]

PUBLIC_FILE = Path(__file__).parents[2] / "shared" / "inequalities.jsonl"


class Outcome(NamedTuple):
    verdict: str
    seconds: float
    note: str = ""


def ours(row: Inequality) -> tuple[str, str]:
    """The search and the replay, as `decide` runs them but in this process, and with no cache."""
    from gamecert.kernel.certificate import check
    from gamecert.parse.text import problem
    from gamecert.prover.budget import Budget, GaveUp
    from gamecert.prover.coordinates import point_of
    from gamecert.prover.decide import SECONDS
    from gamecert.prover.search import search

    asked = problem(row["then"], row["given"])
    try:
        text = json.dumps(search(asked, Budget(asked.effort, SECONDS)))
    except GaveUp as failure:
        return "open", str(failure)
    certificate = json.loads(text)
    proved = check(certificate).statement
    assert proved == asked.statement(proved["kind"])
    if proved["kind"] == "forall":
        return "proved", f"{len(text):,} bytes"
    return "refuted", ", ".join(f"{name} = {x}" for name, x in point_of(certificate).items())


def attempt(
    prover: Callable[[Inequality], tuple[str, str]], row: Inequality, limit: float
) -> Outcome:
    """One prover on one row, in a child process that the system ends at the limit."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def child() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (ceil(limit), ceil(limit)))
        start = time.process_time()
        try:
            verdict, note = prover(row)
        except Exception as error:
            verdict, note = "error", repr(error)
        sender.send(Outcome(verdict, time.process_time() - start, note))

    process = context.Process(target=child)
    process.start()
    sender.close()
    try:
        outcome: Outcome = receiver.recv()
    except EOFError:
        outcome = Outcome("timeout", limit)
    process.join()
    return outcome if outcome.seconds <= limit else Outcome("timeout", limit)


def _import_prover() -> None:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # one core
        os.environ[variable] = "1"
    package = import_module("gamecert.prover")
    for module in pkgutil.walk_packages(package.__path__, "gamecert.prover."):
        import_module(module.name)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.prover", description=__doc__)
    parser.add_argument("names", nargs="*", help="names of rows, or patterns such as 'kl-*'")
    parser.add_argument("--set", action="append", help="only this set; may be repeated")
    parser.add_argument("--file", type=Path, default=PUBLIC_FILE)
    parser.add_argument("--limit", type=float, default=10, help="processor seconds for each row")
    options = parser.parse_args()
    rows = [
        row
        for row in map(json.loads, options.file.read_text(encoding="utf-8").splitlines())
        if row["set"] in (options.set or [row["set"]])
        and any(fnmatchcase(row["name"], pattern) for pattern in options.names or "*")
    ]
    _import_prover()
    outcomes: dict[str, list[Outcome]] = {}
    for row in rows:
        outcome = attempt(ours, row, options.limit)
        outcomes.setdefault(row["set"], []).append(outcome)
        verdict, seconds, note = outcome
        print(
            f"{row['set']:9}{row['name']:42} {verdict:8}{seconds:5.2f} s  {note:.160}", flush=True
        )
    for name, found in outcomes.items():
        times = [outcome.seconds for outcome in found if outcome.verdict == "proved"]
        median = f", median {statistics.median(times):.2f} s" if times else ""
        print(f"{name}: {len(times)} of {len(found)} proved{median}")


if __name__ == "__main__":
    main()
