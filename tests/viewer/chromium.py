"""Starts the browser, for the tests and the benchmark."""

import os
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# These keep it off the network.
_FLAGS = [
    *(f"--disable-{use}" for use in ("background-networking", "component-update", "sync", "quic")),
    "--no-first-run",
]


@contextmanager
def launched(require_tool):
    """`require_tool` gives a program's path, and decides what happens without one."""
    path = os.environ.get("LIFEREPLAY_BROWSER") or require_tool("chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_FLAGS) as browser,
    ):
        yield browser
