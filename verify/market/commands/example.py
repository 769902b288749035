"""`example`: list the example markets, or write one out to edit."""

import shlex
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from gamecert.cli.common import JsonFlag, print_json
from gamecert.cli.outputs import check_market_name, check_outputs
from gamecert.core.errors import InputError


def command(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the examples.")] = None,
    out: Annotated[Path | None, Option(help="Where to write it; NAME.toml by default.")] = None,
    force: Annotated[bool, Option("--force", help="Replace a file that exists.")] = False,
    json: JsonFlag = False,
) -> None:
    """List the example markets, or write one out to edit."""
    from gamecert.core.files import write_file
    from instances.market.examples.catalogue import example_names, example_path, example_summary
    from instances.market.file import read_market, write_market

    if name is None:
        if out is not None:
            raise InputError(f"--out needs an example: one of {', '.join(example_names())}")
        summaries = {name: example_summary(name) for name in example_names()}
        if json:
            print_json({"examples": summaries})
        else:
            width = max(map(len, summaries))
            print("\n".join(f"{name:{width}}  {summary}" for name, summary in summaries.items()))
            print("\nWrite one out with: gamecert example NAME")
        return
    source = example_path(name)
    target = out or Path(source.name)
    check_market_name(target)
    check_outputs(None, target)
    if target.is_file() and not force:
        raise InputError(f"{target}: exists already; choose another --out, or add --force")
    if target.suffix.lower() == ".json":
        write_market(read_market(source), target)
    else:
        write_file(target, source.read_bytes())
    if json:
        print_json({"example": source.stem, "file": str(target)})
    else:
        print(f"Wrote {target}. Solve it with: gamecert game {shlex.quote(str(target))}")
