import shlex
import signal
import zlib
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from isal import igzip_lib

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

# A command inherits a signal that nohup or a background job ignores, but not one that is handled.
for number, handler in (
    (signal.SIGHUP, lambda *_: None),
    (signal.SIGINT, signal.default_int_handler),
):
    if signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, handler)


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def repeatable_deflate(monkeypatch):
    """For comparing the bytes of two replays: ISA-L's depend, rarely, on the thread's address."""
    monkeypatch.setattr(igzip_lib, "compress", lambda data, *_, **__: zlib.compress(data, 1))


@pytest.fixture
def lifereplay(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(line, *more):
        status = cli.run([*shlex.split(line), *map(str, more)])
        return Result(status, *capsys.readouterr())

    return command
