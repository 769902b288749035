"""Finds the command, imports it alone, and turns each kind of failure into its exit status."""

import atexit
import gc
import os
import sys
from importlib import import_module
from io import TextIOWrapper
from typing import cast

from gamecert.core.errors import InputError, LimitReached

COMMANDS = {
    **dict.fromkeys(("all", "claim", "check", "game"), "gamecert.cli"),
    **dict.fromkeys(("sweep", "example", "extremal", "learn"), "verify.market.commands"),
    **dict.fromkeys(("trade", "table", "minimax"), "verify.trade.commands"),
}
"""Each is a module of its package, with a function `command`."""


def overview() -> None:
    """Check game-theory results by machine, with certificates that a small kernel replays."""


def main(arguments: list[str] | None = None) -> None:
    """Run one command and exit: 0 done, 1 a check failed, 2 bad input, 3 a limit was reached.

    Ctrl-C and a closed pipe end it quietly, with the shell's usual 130 and 141.
    """
    if arguments is None:
        arguments = sys.argv[1:]
        _prepare_process()
    try:
        status = _run(arguments or ["--help"])
        sys.stdout.flush()
    except InputError as error:
        status = _fail(str(error), 2)
    except LimitReached as error:
        status = _fail(str(error), 3)
    except MemoryError:
        status = _fail("out of memory; no answer is claimed", 3)
    except KeyboardInterrupt:
        status = 130
    except OSError as error:
        status = 141 if isinstance(error, BrokenPipeError) else _fail(str(error), 2)
        # What could not be written must not be tried again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(status)


def _prepare_process() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The shell has closed it.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_WRONLY), "w"))
    # A terminal that has no α shows an escape for it.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    # Starting BLAS threads, and collecting the libraries' objects at exit, would each take a
    # fifth of a short command's time. Nothing here multiplies large matrices.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)


def _run(arguments: list[str]) -> int:
    import typer

    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, callback=overview)
    for name in arguments[:1] if arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(import_module(f"{COMMANDS[name]}.{name}").command)
    try:
        return app(arguments, prog_name="gamecert", standalone_mode=False) or 0
    except typer.Abort:
        return 130
    except SystemExit as stop:
        # Typer and Rich answer a closed pipe with status 1, which here means a failed check.
        if isinstance(stop.__context__, BrokenPipeError):
            raise BrokenPipeError from None
        raise
    except Exception as error:
        # Typer does not export the base class of its usage errors.
        if not hasattr(error, "format_message"):
            raise
        raise InputError(error.format_message()) from None


def _fail(message: str, status: int) -> int:
    """Whatever the user's text in the message, it is one short line that moves no cursor."""
    words = (word if len(word) < 200 else f"{word[:60]}...{word[-60:]}" for word in message.split())
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(words))
    print("error:", line, file=sys.stderr)
    return status
