import subprocess
from pathlib import Path

import pytest
from support import COMMAND, wait_until


@pytest.fixture
def busy_writer(lifereplay):
    """Starts a command, and returns once it has committed frames to run.h5.partial."""
    processes = []

    def start(*arguments, **options):
        options = {"stderr": subprocess.PIPE, "text": True} | options
        processes.append(subprocess.Popen([*COMMAND, *arguments], **options))
        partial = Path("run.h5.partial")
        wait_until(lambda: partial.exists() and partial.stat().st_size > 8_000_000)
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.communicate()
