"""The envelope of a certificate, and the only way to obtain a `Theorem`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn, final

from gamecert.kernel.checkers.bimatrix import check_mixed
from gamecert.kernel.checkers.dominance import check_dominance
from gamecert.kernel.checkers.extremal import check_extremal
from gamecert.kernel.checkers.market import check_market
from gamecert.kernel.checkers.minimax import check_minimax
from gamecert.kernel.checkers.nash import check_nash, check_value
from gamecert.kernel.checkers.normal_form import check_correlated, check_pure
from gamecert.kernel.checkers.sweep import check_sweep
from gamecert.kernel.deduction import check_deduction
from gamecert.kernel.reading import Rejected, fields, items, require
from gamecert.kernel.work import metered

FORMAT = 1
LATEST_FORMAT = 2
"""It only adds to format 1, which is written wherever it will do, so that older kernels read it."""
MAX_BYTES = 256 * 2**20

Checker = Callable[[Any, Any], str]
"""Takes a statement and a proof. Says in words what is proved, or raises `Rejected`."""

_SEAL = object()


@final
class Theorem:
    """A statement whose proof the kernel has replayed. Only `check` makes one."""

    __slots__ = ("_summary", "_text")

    def __init__(self, seal: object, text: str, summary: str) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel makes a Theorem")
        self._text, self._summary = text, summary

    def __init_subclass__(cls) -> None:
        raise TypeError("only the kernel makes a Theorem")

    @property
    def statement(self) -> Any:
        """A copy of the statement, in the form that the certificate has."""
        return json.loads(self._text)

    def __str__(self) -> str:
        return self._summary


def check(certificate: object) -> Theorem:
    """Replay a certificate. Raises `Rejected`, and nothing else, unless the proof is whole."""
    version, statement, proof = fields(certificate, "format", "statement", "proof")
    known = type(version) is int and FORMAT <= version <= LATEST_FORMAT
    require(known, f"this kernel reads formats up to {LATEST_FORMAT}")
    try:
        with metered():
            summary = _replay(statement, proof)
        return Theorem(_SEAL, json.dumps(statement), summary)
    except Rejected:
        raise
    except RecursionError:
        raise Rejected("nested too deeply") from None
    except Exception as error:
        raise Rejected(f"malformed ({type(error).__name__}: {error!s:.80})") from None


def check_file(path: Path) -> Theorem:
    """Replay the certificate in a file."""
    return check(load(path))


def load(path: Path) -> Any:
    """The JSON in a file. Floats and repeated keys, which readers disagree on, are rejected."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    require(len(content) <= MAX_BYTES, f"larger than the limit of {MAX_BYTES >> 20} MiB")
    try:
        return json.loads(
            content, parse_float=_no_float, parse_constant=_no_float, object_pairs_hook=_object
        )
    except RecursionError:
        raise Rejected("nested too deeply") from None
    except ValueError as error:
        raise Rejected(f"not JSON: {error!s:.120}") from None


def _no_float(text: str) -> NoReturn:
    raise Rejected(f"{text:.40} is a float, and certificates hold exact numbers only")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    require(len(members) == len(pairs), "an object repeats a key")
    return members


def _replay(statement: Any, proof: Any) -> str:
    kind = statement.get("kind") if isinstance(statement, dict) else None
    if not isinstance(kind, str) or kind not in CHECKERS:
        raise Rejected(f"the statement's kind must be one of: {', '.join(CHECKERS)}")
    return CHECKERS[kind](statement, proof)


def _check_all(statement: Any, proof: Any) -> str:
    """Several statements at once, each with a proof of its own."""
    _, parts = fields(statement, "kind", "parts")
    require(bool(items(parts)), "there is nothing to prove")
    # Not `map`: it would take a checker's StopIteration for the end of the parts.
    pairs = zip(parts, items(proof, len(parts)), strict=True)
    return "\n".join([_replay(part, its_proof) for part, its_proof in pairs])


CHECKERS: dict[str, Checker] = {
    "all": _check_all,
    "extremal": check_extremal,
    "market": check_market,
    "market.sweep": check_sweep,
    "minimax": check_minimax,
    "normal-form.pure": check_pure,
    "normal-form.mixed": check_mixed,
    "normal-form.correlated": check_correlated,
    "normal-form.nash": check_nash,
    "normal-form.value": check_value,
    "normal-form.dominance": check_dominance,
    "forall": check_deduction,
    "exists": check_deduction,
}
