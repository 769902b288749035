import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gamecert.core.errors import InputError
from gamecert.report.folder import LEDGER, SIGNATURES, prepare, publish


def report(version, *certificates):
    signed = {name: f"{mark.decode()} {version}" for name, mark in SIGNATURES.items()}
    return {f"certificates/{name}.json": version for name in certificates} | signed


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    named = {path.relative_to(folder).as_posix(): path for path in files}
    return {name: path.read_text() for name, path in named.items() if name[0] != "."}


OLD, NEW = report("old", "a", "b"), report("new", "b", "c")


def test_a_replaced_file_keeps_its_mode(tmp_path):
    publish(tmp_path, OLD)
    (tmp_path / "report.json").chmod(0o600)
    publish(tmp_path, NEW)
    assert (tmp_path / "report.json").stat().st_mode & 0o777 == 0o600


def test_our_stale_files_go_and_all_others_stay(tmp_path):
    publish(tmp_path, OLD | {"certificates/edited.json": "old"})
    theirs = {"notes.txt": "1", "certificates/mine.json": "old", "certificates/edited.json": "2"}
    for name, text in theirs.items():
        (tmp_path / name).write_text(text)
    publish(tmp_path, NEW)
    assert contents(tmp_path) == NEW | theirs


@pytest.mark.parametrize("name", [*SIGNATURES, "certificates/c.json"])
def test_a_file_that_is_not_ours_stops_everything(tmp_path, name):
    publish(tmp_path, OLD)
    (tmp_path / name).write_text("precious")
    with pytest.raises(InputError, match="did not write this"):
        publish(tmp_path, NEW)
    assert contents(tmp_path) == OLD | {name: "precious"}


def test_a_link_is_not_ours(tmp_path):
    (tmp_path / "index.html").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(InputError, match="did not write this"):
        prepare(tmp_path)


def test_a_fresh_clone_has_report_md_and_no_ledger(tmp_path):
    (tmp_path / "report.md").write_text(OLD["report.md"])
    prepare(tmp_path)
    publish(tmp_path, NEW)
    assert contents(tmp_path) == NEW


def test_a_damaged_certificate_of_ours_is_written_again(tmp_path):
    publish(tmp_path, OLD)
    (tmp_path / "certificates/a.json").write_text("")
    publish(tmp_path, OLD)
    assert contents(tmp_path) == OLD


def test_a_damaged_ledger_removes_nothing(tmp_path):
    publish(tmp_path, OLD)
    (tmp_path / LEDGER).write_bytes(b"\xff\x00\n\nshort")
    publish(tmp_path, report("new"))
    assert contents(tmp_path) == OLD | report("new")


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    for out in ("file", "file/below"):
        with pytest.raises(InputError, match="cannot write the report"):
            prepare(tmp_path / out)


@pytest.mark.parametrize("room", range(len(NEW) + 2))
def test_a_full_disk_leaves_the_earlier_report(tmp_path, monkeypatch, room):
    publish(tmp_path, OLD)
    write, left = Path.write_bytes, iter(range(room, -1, -1))

    def limited(path, data):
        if next(left) == 0:
            write(path, data[:1])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", limited)
    with pytest.raises(InputError, match="No space left"):
        publish(tmp_path, NEW)
    assert contents(tmp_path) == OLD
    assert [path.name for path in tmp_path.glob(".*")] == [LEDGER]


def publish_until_signalled(folder, method, call, number):
    """Publish NEW in a process that signals itself at one call of a method of `Path`."""
    script = f"""
import itertools, pathlib, signal
from gamecert.report.folder import publish
original, calls = pathlib.Path.{method}, itertools.count(1)
def interrupted(*arguments):
    if next(calls) == {call}:
        signal.raise_signal({int(number)})
    return original(*arguments)
pathlib.Path.{method} = interrupted
publish(pathlib.Path({str(folder)!r}), {NEW!r})
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -number


def test_a_kill_while_writing_leaves_the_earlier_report(tmp_path):
    publish(tmp_path, OLD)
    publish_until_signalled(tmp_path, "write_bytes", 5, signal.SIGKILL)
    assert contents(tmp_path) == OLD
    [draft] = tmp_path.glob(".gamecert-draft-*")
    os.utime(draft, (0, 0))
    publish(tmp_path, NEW)
    assert contents(tmp_path) == NEW and not draft.exists()


def test_a_polite_kill_waits_for_the_renames(tmp_path):
    publish(tmp_path, OLD)
    publish_until_signalled(tmp_path, "replace", 3, signal.SIGTERM)
    assert contents(tmp_path) == NEW


def test_after_a_kill_between_renames_each_file_is_whole_and_still_ours(tmp_path):
    publish(tmp_path, OLD)
    publish_until_signalled(tmp_path, "replace", 4, signal.SIGKILL)
    assert contents(tmp_path).items() <= OLD.items() | NEW.items()
    publish(tmp_path, report("third", "c"))
    assert contents(tmp_path) == report("third", "c")
