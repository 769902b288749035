from pathlib import Path

import pytest

from gamecert.audit.catalogue import catalogue
from gamecert.audit.result import Finding
from gamecert.audit.run import conclude
from gamecert.report.model import Report


@pytest.fixture(scope="session")
def small_paper():
    return str(Path(__file__).with_name("small_paper.py"))


@pytest.fixture(scope="session")
def declared():
    """The papers' report if each claim had its expected verdict: all the text, with no search."""
    loaded = catalogue()
    claims = loaded.claims
    findings = {
        id: Finding(claim.heading.expected, "certificate" if claim.build else "conditional")
        for id, claim in claims.items()
    }
    return Report(conclude(claims, findings), loaded)


@pytest.fixture
def write_claims(tmp_path):
    def write(text, name="mine.py"):
        path = tmp_path / name
        path.write_text(f"from gamecert.claims import *\n{text}", encoding="utf-8")
        return path

    return write
