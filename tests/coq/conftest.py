import os
from contextlib import nullcontext

import pytest

from gamecert.coq import run
from gamecert.coq.library import library
from gamecert.coq.workspace import require_coq, with_imports, workspace
from gamecert.core.errors import InputError


@pytest.fixture(scope="session")
def shared_workspace():
    try:
        require_coq()
    except InputError as error:
        if os.environ.get("GAMECERT_REQUIRE_COQ"):
            pytest.fail(f"GAMECERT_REQUIRE_COQ is set: {error}")
        pytest.skip(str(error))
    with workspace() as space:
        yield space


@pytest.fixture
def coq(shared_workspace, monkeypatch):
    """`coq(name=source)` gives each module's refusal, or None. The library is compiled once."""
    monkeypatch.setattr(run, "workspace", lambda: nullcontext(shared_workspace))
    monkeypatch.setattr(run, "require_coq", lambda: None)

    def check(**modules):
        sources = library([]) | modules  # The papers' modules are slow to generate.
        if not sources.keys() >= set(with_imports(sources, list(modules))):
            sources = library() | modules
        return shared_workspace.check(sources, list(modules))

    return check
