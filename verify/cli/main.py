"""Finds the command, imports it alone, and turns each kind of failure into its exit status."""

import sys
from importlib import import_module

import typer

from algorithms.errors import InputError, LimitReached

COMMANDS = (
    "all",
    "claim",
    "check",
    "game",
    "sweep",
    "example",
    "extremal",
    "learn",
    "trade",
    "table",
    "minimax",
)
"""Each is a module of this package with a function `command`."""


def overview() -> None:
    """Check game-theory results by machine, with certificates that a small kernel replays."""


def main(arguments: list[str] | None = None) -> None:
    """Run one command and exit: 0 done, 1 a check failed, 2 bad input, 3 a limit was reached."""
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, callback=overview)
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"verify.cli.{name}").command)
    try:
        status = app(arguments, prog_name="gamecert", standalone_mode=False)
    except InputError as error:
        status = _fail(str(error), 2)
    except LimitReached as error:
        status = _fail(str(error), 3)
    except MemoryError:
        status = _fail("out of memory; no answer is claimed", 3)
    except typer.Abort:
        status = 130
    except Exception as error:
        # Typer does not export the base class of its usage errors.
        if not hasattr(error, "format_message"):
            raise
        status = _fail(error.format_message(), 2)
    sys.exit(status or 0)


def _fail(message: str, status: int) -> int:
    print("error:", " ".join(message.split()), file=sys.stderr)
    return status
