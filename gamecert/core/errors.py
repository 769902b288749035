"""The two ways in which a job ends without an answer."""


class InputError(ValueError):
    """Bad input. The message is one line that names the file, the place and the cause."""


class LimitReached(RuntimeError):
    """A search ran out of time or room. It claims nothing."""
