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
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from importlib import import_module
from importlib.util import find_spec
from math import ceil, nan
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.harness import Row
from benchmarks.prover_peers import by_triples, by_z3

Inequality = dict[str, Any]

PUBLIC_FILE = Path(__file__).parents[2] / "shared" / "inequalities.jsonl"
_LIMIT = 10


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


PROVERS = {"gamecert": ours, "z3": by_z3, "triples": by_triples}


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


def _import(peers: Sequence[str]) -> None:
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # one core
        os.environ[variable] = "1"
    package = import_module("gamecert.prover")
    for module in pkgutil.walk_packages(package.__path__, "gamecert.prover."):
        import_module(module.name)
    for peer in peers:
        import_module(peer)


def _read(path: Path) -> list[Inequality]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line]


def _median(outcomes: list[Outcome]) -> float:
    """Of the rows that were proved."""
    return statistics.median([o.seconds for o in outcomes if o.verdict == "proved"] or [nan])


def _tally(outcomes: list[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    others = "".join(f", {n} {verdict}" for verdict, n in counts.items() if verdict != "proved")
    return f"{counts['proved']} of {len(outcomes)} proved{others}"


def rows(seed: int) -> Iterator[Row]:
    """For `python -m benchmarks`: the median time on each set, beside the peer that suits it."""
    inequalities = _read(PUBLIC_FILE) if PUBLIC_FILE.exists() else []
    _import(["triples"] if find_spec("triples") else [])
    for name in dict.fromkeys(row["set"] for row in inequalities):
        chosen = [row for row in inequalities if row["set"] == name]
        peer = "triples" if name == "olympiad" and find_spec("triples") else "z3"
        own, its = (
            [attempt(PROVERS[p], row, _LIMIT) for row in chosen] for p in ("gamecert", peer)
        )
        note = f"{_tally(own)}; {peer}: {_tally(its)}"
        goal = 2 if peer == "triples" else None
        yield Row(f"{name} inequalities, median", _median(own), peer, _median(its), goal, note=note)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.prover", description=__doc__)
    parser.add_argument("names", nargs="*", help="names of rows, or patterns such as 'kl-*'")
    parser.add_argument("--set", action="append", help="only this set; may be repeated")
    parser.add_argument("--file", type=Path, default=PUBLIC_FILE)
    parser.add_argument("--limit", type=float, default=_LIMIT, help="processor seconds for a row")
    parser.add_argument("--prover", action="append", choices=PROVERS, help="by default gamecert")
    parser.add_argument(
        "--false", action="store_true", help="make each row slightly false; fail if one is proved"
    )
    options = parser.parse_args()
    provers = options.prover or ["gamecert"]
    _import([name for name in provers if name != "gamecert"])
    from benchmarks.prover_false import falsified

    outcomes: defaultdict[str, list[Outcome]] = defaultdict(list)
    for row in _read(options.file):
        named = any(fnmatchcase(row["name"], pattern) for pattern in options.names or "*")
        if not named or row["set"] not in (options.set or [row["set"]]):
            continue
        asked = falsified(row) if options.false else row
        for name in provers:
            outcome = Outcome("skipped", 0, "no false variant was found")
            outcome = attempt(PROVERS[name], asked, options.limit) if asked else outcome
            outcomes[f"{row['set']}, {name}"].append(outcome)
            place = f"{row['set']:9}{row['name']:42} " + f"{name:9}" * bool(options.prover)
            print(
                f"{place}{outcome.verdict:8}{outcome.seconds:5.2f} s  {outcome.note:.160}",
                flush=True,
            )
    for name, found in outcomes.items():
        print(f"{name}: {_tally(found)}" + f"; median {_median(found):.2f} s" * (not options.false))
    proved = any(o.verdict == "proved" for found in outcomes.values() for o in found)
    return int(options.false and proved)


if __name__ == "__main__":
    sys.exit(main())
