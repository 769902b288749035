"""`gamecert init`: start the audit of a paper."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from gamecert.cli.common import JsonFlag, print_json


def command(
    name: Annotated[Path, typer.Argument(help="The paper's short name, which is its new folder.")],
    as_json: JsonFlag = False,
) -> None:
    """Write a small working paper, with a test, for you to change."""
    from gamecert.audit.starter import write_starter

    key = write_starter(name)
    if as_json:
        print_json({"key": key, "folder": str(name)})
        return
    folder = shlex.quote(str(name))
    print(f"Wrote the paper {key}. Start with {name / key / 'paper.py'}.")
    print(f"  Audit it:    gamecert all --claims {folder}")
    print(f"  Test it:     pytest {folder}")
    print(f"  Install it:  pip install {shlex.quote(str(name.resolve()))}")
