"""The quick figures of every report on the papers. A module here is like one of `experiments`."""
