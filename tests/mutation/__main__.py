"""The mutation check: `verify all` alone must catch every fault that the lists here plant.

The unchanged source is audited first, so each fault meets warm caches.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from tests.mutation.planting import audit, copy_source, fault_lists, planted


def verdicts(run):
    return {claim["id"]: claim["verdict"] for claim in json.loads(run.stdout)["claims"]}


def main():
    lists = fault_lists()
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("lists", nargs="*", help=f"any of {', '.join(lists)}; all by default")
    parser.add_argument("--only", help="audit only the claims whose ids start with this")
    parser.add_argument("--fault", default="", help="plant only the faults with this in their name")
    options = parser.parse_args()
    arguments = ["--json", *(["--only", options.only] if options.only else [])]
    faults = [
        f for name in options.lists or lists for f in lists[name] if options.fault in f["name"]
    ]
    missed = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        copy_source(folder)
        clean = audit(folder, *arguments)
        if clean.returncode:
            sys.exit(f"the audit fails with no fault planted\n{clean.stderr}")
        for fault in faults:
            with planted(folder, fault):
                run = audit(folder, *arguments)
            # A crash of the whole command would exit 1 too, but it prints no report.
            caught = run.returncode == 1 and bool(run.stdout)
            changed = dict(verdicts(run).items() - verdicts(clean).items()) if caught else {}
            first = sorted(changed, key=lambda id: (changed[id] != "refuted", id))[:2]
            witnesses = ", ".join(f"{id} {changed[id]}" for id in first)
            print("caught" if caught else "MISSED", f"{fault['name']}: {witnesses}", flush=True)
            missed += not caught
    print(f"{len(faults) - missed} caught, {missed} missed")
    sys.exit(1 if missed else 0)


main()
