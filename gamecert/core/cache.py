"""Cache folders that are keyed on source code, so that an edit can never meet a stale entry."""

import hashlib
import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder(name: str, sources: list[Path]) -> Path | None:
    """A writable folder for this exact version of `sources`, or None where there is none."""
    digest = hashlib.sha256()
    for source in sorted(sources):
        digest.update(hashlib.sha256(source.read_bytes()).digest())
    root = Path(os.environ.get("GAMECERT_CACHE") or user_cache_path("gamecert"))
    folder = root / f"{name}-{digest.hexdigest()[:20]}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None
