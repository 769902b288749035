import pytest

from gamecert.finite.polymatrix import precision
from gamecert.finite.polymatrix import slices as pacing


@pytest.fixture(params=["plain", "compiled", "unrounded"])
def engine(request, monkeypatch):
    """Each form in which a search can run, in the shortest slices."""
    if request.param == "compiled":
        monkeypatch.setattr(pacing, "_WORTH_LOADING_NUMBA", 0)
        monkeypatch.setattr(pacing, "_COMPILED_SLICE", 1)
    else:
        monkeypatch.setattr(pacing, "_WORTH_LOADING_NUMBA", float("inf"))
    if request.param == "unrounded":
        monkeypatch.setattr(precision, "_PATIENCE", -1)
