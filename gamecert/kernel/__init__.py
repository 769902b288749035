"""The trusted kernel: it replays certificates exactly, on the standard library alone."""
