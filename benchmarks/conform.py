"""Checking the JavaScript port: the default cases, and our share of an exhaustive run."""

import resource
import time

from lifereplay import replay

from .timing import FAMILIES, ROOT, Row, ours, seconds

PORT = ["node", str(ROOT / "examples" / "port.js")]
_BUDGET_SECONDS = 10


def rows(folder, seed):
    for family in FAMILIES:
        (taken,) = seconds(ours("conform", family, "--", *PORT))
        yield Row(f"conform {family}", taken, "the budget", _BUDGET_SECONDS, 1)
    own, port = time.process_time(), _children_seconds()
    assert replay.conform("mutual-aid", PORT, exhaustive=True).proof
    own, port = time.process_time() - own, _children_seconds() - port
    yield Row("conform mutual-aid --exhaustive, processor time", own, "the port", port, 1)


def _children_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
