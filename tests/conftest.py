import json
import signal
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from gamecert.cli.main import main
from gamecert.core.memory import collect_rarely

collect_rarely()

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Forks are slow once the process is large. The long groups go early, so that none is left for last.
FIRST = (
    "tests/algorithms/trade",
    "coq",
    "tests/instances/trade",
    "tests/verify",
    "tests/test_",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share one process. So do all of Coq's, which compile one library."""

    def group(item):
        return "coq" if "shared_workspace" in item.fixturenames else item.nodeid.partition(":")[0]

    def rank(item):
        return next(
            (k for k, start in enumerate(FIRST) if group(item).startswith(start)), len(FIRST)
        )

    items.sort(key=rank)
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a command in this process: `cli("game", path, "--json").json`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True, scope="session")
def hears_ctrl_c():
    """A shell's background job ignores SIGINT, and each process that a test starts would too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
