"""Drives the system's Firefox by WebDriver BiDi. Playwright needs a patched build."""

import json
import re
import subprocess
from contextlib import contextmanager

from viewer.client import eventually
from websockets.sync.client import connect

ENTER, ESCAPE = "\ue007", "\ue00c"
_PATIENCE_SECONDS = 60


@contextmanager
def launched(program, folder):
    """Its profile and downloads go in `folder`."""
    preferences = {
        "network.dns.disabled": True,  # Keeps it off the network.
        "network.proxy.type": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
    }
    (profile := folder / "profile").mkdir()
    lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in preferences.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    log = profile / "log.txt"
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            address = eventually(lambda: re.search(r"(ws://\S+)\n", log.read_text()))[1]
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


class Firefox:
    """One tab. Every gesture waits until the page has its answer."""

    def __init__(self, socket):
        self._socket = socket
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        size = {"width": 1280, "height": 800}
        self._send("browsingContext.setViewport", context=self._tab, viewport=size)

    def open(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")
        self.settle()

    def reload(self):
        self._send("browsingContext.reload", context=self._tab, wait="complete")
        self.settle()

    def settle(self):
        eventually(lambda: self.ask("body", "(body) => !body.hasAttribute('data-busy')"))

    def ask(self, selector, function, argument=None):
        """What `function` makes of the first element that matches."""
        call = f"({function})(document.querySelector({selector!r}), {json.dumps(argument)})"
        answer = self._send(
            "script.evaluate",
            expression=f"JSON.stringify({call} ?? null)",
            target={"context": self._tab},
            awaitPromise=False,
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def text(self, selector):
        return self.ask(selector, "(node) => node?.checkVisibility() ? node.textContent : ''")

    def click(self, selector, *points):
        """Click an element's middle, or drag through `points` within it."""
        box = self.ask(selector, "(node) => node.getBoundingClientRect()")
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + x), "y": round(box["y"] + y)}
            for x, y in points or [(box["width"] / 2, box["height"] / 2)]
        )
        down, up = ({"type": f"pointer{way}", "button": 0} for way in ("Down", "Up"))
        self._perform("pointer", [first, down, *rest, up])

    def press(self, keys):
        self._perform("key", [{"type": t, "value": k} for k in keys for t in ("keyDown", "keyUp")])

    def _perform(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._tab, actions=[source])
        self.settle()

    def _send(self, method, **parameters):
        self._socket.send(json.dumps({"id": 0, "method": method, "params": parameters}))
        answer = json.loads(self._socket.recv(_PATIENCE_SECONDS))
        assert answer["type"] == "success", answer
        return answer["result"]
