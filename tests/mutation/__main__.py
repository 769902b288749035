"""The mutation check: `verify all` alone must catch every fault that the lists here plant.

The unchanged source is audited first, so each fault meets warm caches. A claim that fails under
`--only` fails the whole audit too, so that is run only where no likely claim does.
"""

import argparse
import json
import os
import sys
import tempfile
from compileall import compile_dir
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

from tests.mutation.planting import audit, copy_source, fault_lists, planted, suspects


def verdicts(run):
    return {claim["id"]: claim["verdict"] for claim in json.loads(run.stdout)["claims"]}


def witnesses(clean, folder, *options):
    """The claims whose verdicts change, if the audit fails."""
    run = audit(folder, "--json", "--jobs", "1", *options)
    # A crash of the whole command would exit 1 too, but it prints no report.
    if run.returncode != 1 or not run.stdout:
        return ""
    changed = dict(verdicts(run).items() - clean.items())
    first = sorted(changed, key=lambda id: (changed[id] != "refuted", id))[:2]
    return ", ".join(f"{id} {changed[id]}" for id in first)


def catch(clean, source, fault):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        copy_source(folder, source)
        with planted(folder, fault) as line, closing(suspects(folder, fault["file"], line)) as ids:
            found = (witnesses(clean, folder, "--only", id) for id in ids)
            return next(filter(None, found), "") or witnesses(clean, folder)


def main():
    lists = fault_lists()
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("lists", nargs="*", help=f"any of {', '.join(lists)}; all by default")
    parser.add_argument("--fault", default="", help="plant only the faults with this in their name")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="faults at a time")
    options = parser.parse_args()
    faults = [
        f for name in options.lists or lists for f in lists[name] if options.fault in f["name"]
    ]
    missed = 0
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(options.jobs) as pool:
        source = Path(name)
        copy_source(source)
        compile_dir(source, quiet=1)
        clean = audit(source, "--json", "--jobs", str(options.jobs))
        if clean.returncode:
            sys.exit(f"the audit fails with no fault planted\n{clean.stderr}")
        outcomes = pool.map(partial(catch, verdicts(clean), source), faults)
        for fault, seen in zip(faults, outcomes, strict=True):
            print("caught" if seen else "MISSED", f"{fault['name']}: {seen}", flush=True)
            missed += not seen
    print(f"{len(faults) - missed} caught, {missed} missed")
    sys.exit(1 if missed else 0)


main()
