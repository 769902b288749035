"""Run in a faulty copy of the source: prints the claims that seem to fail, the likeliest first.

This only chooses where to look. Whether a fault is caught is for `verify all` to say.
"""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import FunctionType

from gamecert.audit.catalogue import catalogue
from gamecert.audit.examine import examine
from gamecert.core.memory import collect_rarely
from gamecert.follow.reachable import reachable
from gamecert.prover.decide import time_limit

SECONDS = 2
PATIENCE = 3  # An open claim takes long to confirm, so a refuted one is worth a few more tries.


def distance(claim, file, line):
    """First those that call the faulty function, then its file; and of those the simplest."""
    codes = [value.__code__ for value, _ in reachable([claim.build]) if type(value) is FunctionType]
    near = [code for code in codes if code.co_filename == file]
    touches = any(number == line for code in near for _, _, number in code.co_lines())
    return not touches, not near, len(codes)


def verdict(loaded, id):
    try:
        with redirect_stdout(sys.stderr), loaded.imports(id), time_limit(SECONDS):
            return examine(loaded.claims[id], 0, loaded.claims).verdict
    except Exception:
        return "crashed"


def suspects(file, line):
    loaded, undecided = catalogue(), []
    claims = {id: claim for id, claim in loaded.claims.items() if claim.build}
    for id in sorted(claims, key=lambda id: distance(claims[id], file, line)):
        if (found := verdict(loaded, id)) == claims[id].heading.expected:
            continue
        if found != "open":
            yield id
        elif len(undecided := [*undecided, id]) == PATIENCE:
            yield from undecided
            undecided = []
    yield from undecided


if __name__ == "__main__":
    collect_rarely()
    for id in suspects(str(Path(sys.argv[1]).resolve()), int(sys.argv[2])):
        print(id, flush=True)
        input()  # It waits to be asked for the next.
