"""What tests in several folders need."""

import os
import shutil
import subprocess
import sys
import time

import pytest

COMMAND = [sys.executable, "-m", "lifereplay.cli"]
THOROUGH = os.environ.get("LIFEREPLAY_THOROUGH") == "1"
"""Whether the random fault tests run at full length, as in CI, or a short sample."""


def require_tool(name):
    """A program's path. Without it the test is skipped, or fails where skipping is forbidden."""
    path = shutil.which(name)
    if not path and os.environ.get("LIFEREPLAY_REQUIRE_TOOLS") == "1":
        pytest.fail(f"{name} is not installed, and LIFEREPLAY_REQUIRE_TOOLS forbids skipping")
    if not path:
        pytest.skip(f"{name} is not installed")
    return path


def run_process(*arguments, **options):
    """Run the command in a process of its own."""
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def wait_until(condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)
