import pytest

from gamecert.core import compiled
from gamecert.finite.polymatrix import precision, slices


@pytest.fixture(params=["plain", "compiled", "unrounded"])
def engine(request, monkeypatch):
    """Each form in which a search can run, in the shortest slices."""
    if request.param == "compiled":
        monkeypatch.setattr(compiled, "_PLAIN_STEPS", 0)
        monkeypatch.setattr(slices, "_COMPILED_SLICE", 1)
    else:
        monkeypatch.setattr(compiled, "_PLAIN_STEPS", float("inf"))
    if request.param == "unrounded":
        monkeypatch.setattr(precision, "_MAX_WASTED_WORK", -1)
