"""The trusted kernel: it replays certificates in exact arithmetic, on the standard library alone."""
