"""Python's collector of cycles walks every certificate in memory, again and again."""

import gc


def collect_rarely() -> None:
    """For a process of our own that keeps millions of small objects."""
    gc.unfreeze()
    gc.set_threshold(200_000)


def set_aside() -> None:
    """Collect now, and pass over what is left until `collect_rarely` is called again.

    A pool's worker would otherwise walk all that it keeps once a second.
    """
    gc.collect()
    gc.freeze()
