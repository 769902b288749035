import pytest

from gamecert.prover import decide as prover


@pytest.fixture(autouse=True)
def no_stored_proofs(monkeypatch):
    monkeypatch.setattr(prover, "_store", lambda: None)
