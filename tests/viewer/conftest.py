from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from support import require_tool
from viewer.chromium import launched
from viewer.visitor import SIDE, TWO_FAMILIES, Visitor

from lifereplay.kernels import World
from lifereplay.render.viewer import view

expect.set_options(timeout=30_000)


# Not for the whole session: Playwright keeps an event loop running in the test's thread.
@pytest.fixture(scope="module")
def browser():
    with launched(require_tool) as chromium:
        yield chromium


@pytest.fixture
def visit(browser):
    """Opens a viewer in a new page. An uncaught error there, or a request elsewhere, fails."""
    faults = []
    with ExitStack() as stack:

        def opened(*sources, width=1280, height=800, **page_options):
            viewer = stack.enter_context(view(*sources, open_browser=False))
            viewport = {"width": width, "height": height}
            page = stack.enter_context(browser.new_page(viewport=viewport, **page_options))
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda sent: sent.url.startswith(viewer.url) or faults.append(sent))
            return Visitor(page, viewer)

        yield opened
    assert not faults


@pytest.fixture(params=TWO_FAMILIES)
def world(request):
    """A small soup, under rules that give every outcome within a few Steps."""
    rules = {"mutual-aid": {"support_min": 5, "drain_max": 1}, "switchboard": {"trigger_counts": 4}}
    return World.create(request.param, size=SIDE, seed=5, rules=rules[request.param])
