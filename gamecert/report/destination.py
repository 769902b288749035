"""Where a report goes if the user names no folder. It never takes another audit's place."""

import json
import os
import re
from collections.abc import Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from gamecert.audit.catalogue import Catalogue

REPORTS = Path("reports")


def subject(catalogue: Catalogue) -> dict[str, Any]:
    """What is under audit, however the user spelt its path. report.json records it."""
    source = catalogue.source
    if source and (source.endswith(".py") or Path(source).is_dir()):
        source = Path(os.path.relpath(Path(source).resolve(), Path.cwd())).as_posix()
    return {"source": source, "papers": [paper.key for paper in catalogue.audited]}


def default_folder(catalogue: Catalogue, only: Sequence[str]) -> Path:
    """`reports` for all of the installed papers, and a folder inside it for anything else."""
    own = subject(catalogue)
    words = own["papers"] if own["source"] is None or own["papers"] else [Path(own["source"]).stem]
    words = ["claims", *words] if own["source"] else [] if only else ["papers", *words]
    name = "-".join([*words, *["only", *sorted(set(only))] * bool(only)])
    name = re.sub(r"[^\w.-]", "_", name, flags=re.ASCII)[:80].lower().rstrip(".")
    inside = (REPORTS / (name if number == 1 else f"{name}-{number}") for number in count(1))
    folders = inside if own["source"] or only else chain([REPORTS], inside)
    return next(folder for folder in folders if _may_replace(folder, own, only))


def _may_replace(folder: Path, own: dict[str, Any], only: Sequence[str]) -> bool:
    """True of a folder with no audit, or with an earlier run of this one."""
    try:
        earlier = json.loads((folder / "report.json").read_bytes())
        # The first release recorded no subject, but its papers' keys begin their ids.
        keys = {claim["id"].partition(".")[0] for claim in earlier["claims"]}
        was = earlier.get("subject", {"source": None, "papers": keys})
        if "subject" not in earlier and keys != set(own["papers"]):
            return False
        same = was["source"] == own["source"] and set(earlier["only"]) == set(only)
        return same and set(was["papers"]) <= set(own["papers"])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return True  # Nothing there is an audit, and publishing replaces no one else's files.
