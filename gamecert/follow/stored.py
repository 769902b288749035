"""What a `functools.cache` holds from before the claim. Python gives that, even if out of date."""

import gc
import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import Any, TypeAlias

from gamecert.follow.machine import Machine
from gamecert.follow.native import is_alike, is_known
from gamecert.follow.reachable import reachable
from gamecert.follow.refusal import CannotFollow
from gamecert.follow.snapshot import undone

Call: TypeAlias = tuple[tuple[Any, ...], tuple[tuple[str, Any], ...]]
"""Arguments and keywords."""


def up_to_date(m: Machine, function: Any) -> list[tuple[Call, Any]]:
    """Each stored call, with its result. That must be what the function would give now."""
    if not is_known([function.__wrapped__]):
        raise CannotFollow(_cause(function))
    entries = [(call, function(*call[0], **dict(call[1]))) for call in _calls(function)]
    with undone(function.__wrapped__), redirect_stdout(io.StringIO()):
        for (arguments, keywords), stored in entries:
            try:
                alike = is_alike(stored, function.__wrapped__(*arguments, **dict(keywords)))
            except Exception:
                alike = False
            if not alike:
                raise CannotFollow(_cause(function))
    results = reachable((stored for _, stored in entries), code=False)
    m.freeze((value for value, _ in results), _cause(function))
    return entries


def _calls(function: Any) -> Iterator[Call]:
    """A key lists the arguments, then a marker and the keywords, then perhaps the types."""
    size = function.cache_info().currsize
    held = (one for one in gc.get_referents(function) if one is not vars(function))
    tables = [one for one in held if type(one) is dict and len(one) == size]
    if not tables:
        raise CannotFollow(_cause(function))
    for key in list(tables[-1]):  # A bounded cache lists its results first.
        parts = key if type(key) is tuple else (key,)
        marker = next((k for k, part in enumerate(parts) if type(part) is object), None)
        if function.cache_parameters()["typed"]:
            given = len(parts) // 2 if marker is None else marker + (len(parts) - 2 * marker) // 3
            parts = parts[:-given] if given else parts
        named = () if marker is None else parts[marker + 1 :]
        if len(named) % 2 or not all(type(name) is str for name in named[::2]):
            raise CannotFollow(_cause(function))
        yield parts[:marker], tuple(zip(named[::2], named[1::2], strict=True))


def _cause(function: Any) -> str:
    return f"{function.__name__} has a result from before the claim; call its cache_clear() there"
