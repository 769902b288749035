"""Reading and writing users' files: bounded on the way in, all or nothing on the way out."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from gamecert.core.errors import InputError

NOT_TEXT = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), "a workbook; save the sheet as CSV"),
    **dict.fromkeys((".parquet", ".dta", ".sav", ".rds"), "a data set; export it as CSV"),
    **dict.fromkeys((".zip", ".gz", ".bz2", ".xz"), "an archive; unpack it"),
    ".pdf": "a PDF document",
}
"""What to say of a file with one of these suffixes."""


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
        if kind := NOT_TEXT.get(path.suffix.lower()):
            raise InputError(f"{path}: this is {kind}") from None
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}: line {line}: not UTF-8 text; save the file as UTF-8") from None


def write_file(path: Path, content: str | bytes) -> None:
    """Replace `path` in one step, so that a kill or a full disk leaves the old file whole."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if (descriptor := stream_of(path)) is not None:
            sys.stdout.flush()
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
        elif path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe must not be replaced.
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


def stream_of(path: Path) -> int | None:
    """The descriptor, if the path is an open stream such as /dev/stdout or the log behind it.

    Opening that name again would wipe the log, where the descriptor appends to it.
    """
    numbered = path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath(
        "/dev/fd"
    )
    for descriptor in [int(path.name)] if numbered else [1, 2]:
        with suppress(OSError, OverflowError):
            if (status := path.stat()).st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{target.name[:40]}.{os.urandom(6).hex()}.part")
    replacing = target.exists()
    if replacing and not os.access(target, os.W_OK):
        raise PermissionError(0, "it is read-only")
    try:
        draft.touch(0o600 if replacing else 0o666, exist_ok=False)
        draft.write_bytes(data)
        if replacing:
            copy_access(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def copy_access(old: Path, new: Path) -> None:
    """Give a file the mode of the one that it replaces, and its group and owner if we may."""
    status = old.stat()
    with suppress(AttributeError, OSError):  # Windows has no owners of this kind.
        os.chown(new, -1, status.st_gid)
        os.chown(new, status.st_uid, -1)
    new.chmod(status.st_mode & 0o7777)
