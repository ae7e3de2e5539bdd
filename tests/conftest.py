import shlex
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from lifereplay import cli

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def lifereplay(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(line, *more):
        status = cli.run([*shlex.split(line), *map(str, more)])
        return Result(status, *capsys.readouterr())

    return command
