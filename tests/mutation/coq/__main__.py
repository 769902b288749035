"""Coq alone must catch each fault in this folder's lists, by refusing the claims that it `breaks`.

So no theorem is vacuous, or about something other than the code.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import patch

from gamecert.coq import run
from gamecert.coq.workspace import workspace
from tests.coq.test_general import argued
from tests.mutation.planting import copy_source, fault_lists, planted

PRINT_LIBRARY = "import json, gamecert.coq.library as m; print(json.dumps(m.library()))"


def reasons_given(space, folder, ids):
    """Why Coq refuses these claims of the source in `folder`. Certificates stay as they were."""
    command = [sys.executable, "-B", "-c", PRINT_LIBRARY]
    sources = json.loads(subprocess.check_output(command, cwd=folder, timeout=900))
    with patch.multiple(run, library=lambda _: sources, workspace=lambda: nullcontext(space)):
        outcomes = run.check_results([*map(argued, ids)]).outcomes
    return {outcomes[id].reason for id in ids}


def main():
    lists = fault_lists(Path(__file__).parent)
    parser = argparse.ArgumentParser(prog="python -m tests.mutation.coq", description=__doc__)
    parser.add_argument("lists", nargs="*", help=f"any of {', '.join(lists)}; all by default")
    parser.add_argument("--fault", default="", help="plant only the faults with this in their name")
    options = parser.parse_args()
    faults = [
        f for name in options.lists or lists for f in lists[name] if options.fault in f["name"]
    ]
    missed = 0
    with tempfile.TemporaryDirectory() as name, workspace() as space:
        folder = Path(name)
        copy_source(folder)
        broken = {id for fault in faults for id in fault["breaks"]}
        if refusals := reasons_given(space, folder, broken) - {""}:
            sys.exit(f"Coq refuses with no fault planted: {refusals}")
        for fault in faults:
            with planted(folder, fault):
                reasons = reasons_given(space, folder, fault["breaks"])
            # Code that crashes is refused too, but that tests no proof.
            caught = all(r.startswith("Coq refused") and "be generated" not in r for r in reasons)
            shown = ", ".join(sorted({reason.partition(":")[0] for reason in reasons}))
            print("caught" if caught else "MISSED", f"{fault['name']}: {shown}", flush=True)
            missed += not caught
    print(f"{len(faults) - missed} caught, {missed} missed")
    sys.exit(1 if missed else 0)


main()
