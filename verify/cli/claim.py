"""`gamecert claim`: list the claims, or check and explain one."""

from typing import Annotated

import typer

from algorithms.errors import InputError
from verify.cli.all import Source
from verify.cli.common import JsonFlag, Seed, print_json


def command(
    id: Annotated[str | None, typer.Argument(help="A claim's id. Without it, list them.")] = None,
    source: Source = None,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> int:
    """List the claims, or check and explain one."""
    from verify.audit.catalogue import PAPERS, load
    from verify.audit.run import audit
    from verify.report.data import entry

    claims = load(source or PAPERS)
    if id is None:
        if as_json:
            print_json({"claims": [{"id": i, "title": c.heading.title} for i, c in claims.items()]})
        else:
            print("\n".join(f"{i}  {c.heading.title}" for i, c in claims.items()))
        return 0
    if id not in claims:
        raise InputError(f"there is no claim {id!r}")
    [result] = (r for r in audit(source or PAPERS, [id], seed=seed) if r.id == id)
    if as_json:
        print_json(entry(result))
    else:
        print("\n".join(f"{key}: {value}" for key, value in entry(result).items() if value))
    return 0 if result.as_expected else 1
