"""Tells whether two processes run the same lifereplay, which a version number cannot."""

import hashlib
import time
from functools import cache
from pathlib import Path

from ...kernels import IMPORTED_AT

_ROOT = Path(__file__).parents[2]


@cache
def edition() -> str | None:
    """A digest of the code that can bear on a row; None if that changed after it was imported."""
    paths = [path for top in ("kernels", "replay") for path in (_ROOT / top).rglob("*.py")]
    if any(IMPORTED_AT < path.stat().st_mtime <= time.time() for path in paths):
        return None
    sources = {path.relative_to(_ROOT).as_posix(): path.read_bytes() for path in paths}
    lines = [(name, sources[name].splitlines()) for name in sorted(sources)]
    return hashlib.sha256(repr(lines).encode()).hexdigest()
