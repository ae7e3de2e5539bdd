"""Talks to a viewer as its page does, without a browser."""

import json
import subprocess
import time
from contextlib import contextmanager

import httpx
from support import COMMAND


def client_for(url):
    return httpx.Client(base_url=url, trust_env=False, timeout=60)


def act(client, **action):
    return client.post("api/act", json={"action": action})


def state_of(response):
    assert response.status_code == 200, response.text
    return json.loads(response.content[4 : 4 + int.from_bytes(response.content[:4])])


def eventually(probe):
    """What `probe` gives, once that is true."""
    deadline = time.monotonic() + 60
    while not (found := probe()):
        assert time.monotonic() < deadline, "it never came about"
        time.sleep(0.01)
    return found


@contextmanager
def serving(*arguments):
    command = [*COMMAND, "view", "--no-open", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        try:
            with client_for(process.stdout.readline().strip()) as opened:
                yield process, opened
        finally:
            process.kill()
