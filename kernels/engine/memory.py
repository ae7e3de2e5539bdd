"""Keeps batch after batch of arrays from faulting their pages in anew."""

from functools import cache

import numpy as np


@cache
def keep_freed_memory() -> None:
    """glibc keeps freed blocks up to the largest that it has taken back, to at most 32 MiB."""
    np.empty(30 << 20, np.uint8)
