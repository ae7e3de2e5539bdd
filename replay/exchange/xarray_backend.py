"""`xarray.open_dataset(path, engine="lifereplay")`.

xarray loads every backend whatever it opens, so the reader is imported only on use.
"""

import os
from collections.abc import Iterable
from typing import Any

import xarray
from xarray.backends import BackendEntrypoint


class ReplayBackend(BackendEntrypoint):
    description = "Open a lifereplay replay lazily, checking each frame that is read"
    open_dataset_parameters = ("filename_or_obj", "drop_variables")

    def open_dataset(
        self, filename_or_obj: Any, *, drop_variables: str | Iterable[str] | None = None
    ) -> xarray.Dataset:
        from ...kernels import InputError
        from .xarray_dataset import lazy_dataset

        if not isinstance(filename_or_obj, str | os.PathLike):
            raise InputError("a replay cannot be read from an open file", "give its path")
        dropped = [drop_variables] if isinstance(drop_variables, str) else drop_variables or ()
        return lazy_dataset(os.fspath(filename_or_obj), set(dropped))
