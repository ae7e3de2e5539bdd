from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect
from support import require_tool
from viewer.chromium import launched
from viewer.visitor import Visitor

from lifereplay import kernels

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with launched(require_tool) as running:
        yield running


@pytest.fixture(autouse=True)
def _in_an_empty_folder(lifereplay):
    """And without the families that another test has loaded."""
    before = dict(kernels.FAMILIES)
    yield
    kernels.FAMILIES.clear()
    kernels.FAMILIES.update(before)


@pytest.fixture
def tab(browser):
    """Opens a tab with the network blocked. An error, or a request for a second file, fails."""
    faults = []
    with ExitStack() as stack:

        def opened(width=1280, height=800, **options):
            viewport = {"width": width, "height": height}
            context = browser.new_context(viewport=viewport, offline=True, **options)
            page = stack.enter_context(context).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
            page.on("request", lambda sent: sent.is_navigation_request() or faults.append(sent))
            return page

        yield opened
    assert not faults


@pytest.fixture
def visit(tab):
    def opened(path, address="", **options):
        file = SimpleNamespace(url=Path(path).resolve().as_uri())
        return Visitor(tab(**options), file, address, options.get("has_touch", False))

    return opened
