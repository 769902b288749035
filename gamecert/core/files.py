"""Reading and writing users' files: bounded on the way in, all or nothing on the way out."""

import os
from pathlib import Path

from gamecert.core.errors import InputError


def read_bytes(path: Path, limit: int) -> bytes:
    """The content of a file of at most `limit` bytes."""
    try:
        with path.open("rb") as file:
            # A pipe or a device has no size to ask for, so the read is bounded too.
            size = os.fstat(file.fileno()).st_size
            content = file.read((size or limit) + 1) if size <= limit else b""
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    if max(size, len(content)) > limit:
        raise InputError(f"{path}: larger than the limit of {limit / 2**20:g} MiB")
    return content


def read_text(path: Path, limit: int) -> str:
    """The text of a UTF-8 file, with or without a byte-order mark."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def write_file(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a kill or a full disk leaves the old file whole."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe must not be replaced.
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None
