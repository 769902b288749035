import sys

import pytest

from tests.cli.bad_inputs import CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case.command[:40]))
def test_one_short_line_and_status_2(cli, case, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    arguments = case.prepare()
    files = set(tmp_path.iterdir())
    run = cli(*arguments)
    assert (run.status, run.out) == (2, "")
    assert run.err.startswith("error: ") and run.err.removesuffix("\n").isprintable()
    assert case.cause in run.err and len(run.err) < 500
    assert set(tmp_path.iterdir()) == files
