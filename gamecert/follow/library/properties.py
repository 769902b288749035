"""A property of a class with `__getattr__`, which is called if the property finds no attribute."""

from typing import Any


def property_or_fallback(getter: Any, owner: Any, name: str) -> Any:
    try:
        return getter(owner)
    except AttributeError:
        return type(owner).__getattr__(owner, name)
