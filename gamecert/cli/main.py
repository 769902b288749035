"""Finds the command, imports it alone, and turns each kind of failure into its exit status."""

import atexit
import gc
import os
import re
import sys
from collections.abc import Callable
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated, Any, cast

from gamecert import __version__
from gamecert.core.errors import InputError, LimitReached
from gamecert.core.imports import ROOT, clash, describe

COMMANDS = ("all", "claim", "prove", "check", "game", "init")
"""Each is a module of this package, with a function `command`. A paper may add others."""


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
    except ImportError as error:
        if not clash(error):
            raise
        status = _fail(clash(error), 2)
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
    # `python -m` puts the current folder first, where a user's module would hide one of ours.
    if sys.path and Path(sys.path[0]).resolve() == Path.cwd() != ROOT:
        del sys.path[0]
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

    def overview(
        version: Annotated[
            bool, typer.Option("--version", callback=_print_version, help="Print the version.")
        ] = False,
    ) -> None:
        """Check game-theory results by machine, with certificates that a small kernel replays."""

    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,  # Rich would show each flag as taking a <bool>.
        pretty_exceptions_enable=False,
        callback=overview,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    if arguments[0] == "prove":  # A formula that starts with a minus sign is no option.
        arguments = [" " * bool(re.match(r"-[^-].*[<=>]", word)) + word for word in arguments]
    for name, module in _commands(arguments[0]).items():
        command = _command(name, module, wanted=name == arguments[0])
        app.command(name, short_help=(command.__doc__ or "").partition("\n")[0])(command)
    try:
        return app(arguments, prog_name="gamecert", standalone_mode=False) or 0
    except typer.Abort as abort:
        # Typer takes any EOFError for the user's giving up, but no command reads the terminal.
        if isinstance(abort.__context__, EOFError):
            raise abort.__context__ from None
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


def _commands(wanted: str) -> dict[str, str]:
    """The module of this command alone or, if there is none, of each."""
    found = {name: f"gamecert.cli.{name}" for name in COMMANDS}
    if wanted not in found:
        from gamecert.audit.installed import require_working, working_papers

        for paper in working_papers():
            found = {name: paper.module(m) for name, m in paper.commands.items()} | found
            if wanted in found:
                break
        else:
            if not wanted.startswith("-"):
                require_working()
    if wanted in found:
        return {wanted: found[wanted]}
    return {name: found[name] for name in dict.fromkeys((*COMMANDS, *sorted(found)))}


def _command(name: str, module: str, *, wanted: bool) -> Callable[..., Any]:
    """A paper's broken command must not take the list of commands with it."""
    try:
        return cast(Callable[..., Any], import_module(module).command)
    except Exception as error:
        if wanted:
            raise InputError(f"the command {name} cannot be loaded: {describe(error)}") from None
        return lambda: None


def _print_version(wanted: bool) -> None:
    if wanted:
        print("gamecert", __version__)
        sys.exit(0)


def _fail(message: str, status: int) -> int:
    """Whatever the user's text in the message, it is one short line that moves no cursor."""
    words = (word if len(word) < 200 else f"{word[:60]}...{word[-60:]}" for word in message.split())
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in " ".join(words))
    print("error:", line, file=sys.stderr)
    return status
