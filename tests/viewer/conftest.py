from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support import require_tool
from viewer.chromium import launched
from viewer.visitor import SIDE, TWO_FAMILIES, Visitor

from lifereplay.kernels import World
from lifereplay.render.viewer import view

expect.set_options(timeout=30_000)


_running = ExitStack()


@cache
def _chromium():
    _running.callback(_chromium.cache_clear)
    return _running.enter_context(launched(require_tool))


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(nextitem):
    """One browser serves this folder. Then it stops, as Playwright holds the event loop."""
    if not (nextitem and nextitem.path.parent == Path(__file__).parent):
        _running.close()


@pytest.fixture
def browser():
    return _chromium()


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    """A viewer that closes writes its edits to the working folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def visit(browser):
    """Opens a viewer in a new page. An uncaught error there, or a request elsewhere, fails."""
    faults = []
    with ExitStack() as stack:

        def opened(*sources, width=1280, height=800, address="", **page_options):
            viewer = stack.enter_context(view(*sources, open_browser=False))
            viewport = {"width": width, "height": height}
            context = stack.enter_context(browser.new_context(viewport=viewport, **page_options))
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on(
                "request",
                lambda sent: sent.url.startswith((viewer.url, "blob:")) or faults.append(sent),
            )
            return Visitor(page, viewer, address, page_options.get("has_touch", False))

        yield opened
    assert not faults


@pytest.fixture(params=TWO_FAMILIES)
def world(request):
    """A small soup, under rules that give every outcome within a few Steps."""
    rules = {"mutual-aid": {"support_min": 5, "drain_max": 1}, "switchboard": {"trigger_counts": 4}}
    return World.create(request.param, size=SIDE, seed=5, rules=rules[request.param])
