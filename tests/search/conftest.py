import pytest

from verify.search import prover


@pytest.fixture(autouse=True)
def no_stored_proofs(monkeypatch):
    monkeypatch.setattr(prover, "_store", lambda: None)
