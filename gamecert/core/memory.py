"""Python's collector of cycles walks every certificate in memory, again and again."""

import gc


def collect_rarely() -> None:
    """For a process of our own that keeps millions of small objects.."""
    gc.set_threshold(50_000)
