from importlib.metadata import version

import pytest

from gamecert.cli import init


def test_the_version(cli):
    run = cli("--version")
    assert (run.status, run.out) == (0, f"gamecert {version('gamecert')}\n")


@pytest.mark.parametrize("command", [[], ["all"], ["check"], ["game"], ["trade"], ["learn"]])
def test_the_help_has_a_short_option_and_names_no_type_for_a_flag(cli, command):
    run = cli(*command, "-h")
    assert run.status == 0 and "Usage" in run.out and "bool" not in run.out


def test_the_help_lists_the_papers_commands(cli):
    assert {"init", "sweep", "minimax"} <= set(cli("-h").out.split())


def test_an_error_does_not_look_like_ctrl_c(cli, monkeypatch):
    def command():
        raise EOFError("Ran out of input")

    monkeypatch.setattr(init, "command", command)
    with pytest.raises(EOFError):
        cli("init")
