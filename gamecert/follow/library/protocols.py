"""Steps that CPython takes with no function to show for them, in plain Python that is followed."""

from typing import Any


def property_or_fallback(getter: Any, owner: Any, name: str) -> Any:
    """`__getattr__` is also called if a property finds no attribute."""
    try:
        return getter(owner)
    except AttributeError:
        return type(owner).__getattr__(owner, name)


def add_keywords(keywords: dict[str, Any], others: Any) -> None:
    """For `**others` in a call."""
    for name, value in dict(others).items():
        if name in keywords:
            raise TypeError("a keyword is given twice")
        keywords[name] = value
