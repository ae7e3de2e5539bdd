"""A replay as an xarray dataset whose values are read, and checked, when they are used."""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import msgspec
import numpy as np
import xarray
from numpy.typing import DTypeLike, NDArray
from xarray.backends import BackendArray, CachingFileManager
from xarray.core import indexing

from ..errors import UnreadableReplay
from ..format.block import Block
from ..format.schema import ENTRY, EVENTS, frames_per_chunk
from ..runs.reader import Replay, open_replay

_Indices: TypeAlias = NDArray[np.intp]

_AXES = "frame", "y", "x"


def lazy_dataset(path: str, dropped: Collection[str]) -> xarray.Dataset:
    """The stored frames along `frame`. The attributes hold the opening's settings."""
    whole_path = Path(path).expanduser().absolute()
    with open_replay(whole_path) as run:
        # It opens the file again wherever the dataset is sent, such as to a Dask worker.
        files = CachingFileManager(_reopened, whole_path, run.digest, mode="r")
        variables = {n: v for n, v in _variables(run, files) if n not in dropped}
        axes = zip(_AXES, (len(run), *run.grid.shape), strict=True)
        coordinates: dict[str, Any] = {axis: range(length) for axis, length in axes}
        if "generation" in variables:
            coordinates["generation"] = variables.pop("generation")
        dataset = xarray.Dataset(variables, coordinates, _attributes(run))
    dataset.set_close(files.close)
    return dataset


def _reopened(path: Path, digest: str, mode: str) -> Replay:
    run = open_replay(path, "used")
    if run.digest != digest:
        run.close()
        raise UnreadableReplay(f"{path} has changed since the dataset was opened", "open it again")
    return run


def _variables(run: Replay, files: Any) -> Iterator[tuple[str, xarray.Variable]]:
    def variable(name: str, dtype: DTypeLike, board: tuple[int, ...] = ()) -> xarray.Variable:
        shape = len(run), *board
        data = indexing.LazilyIndexedArray(_LazyFrames(files, name, shape, dtype))
        chunks = dict(zip(_AXES, (frames_per_chunk(run.grid) * 16, *board), strict=False))
        return xarray.Variable(_AXES[: len(shape)], data, encoding={"preferred_chunks": chunks})

    for name in run.arrays:
        array = variable(name, np.uint8, run.grid.shape)
        if name == "outcome":
            array.attrs = _flags([outcome.label for outcome in run.family.outcomes])
        yield name, array
    for name in ENTRY.names or ():
        column = variable(name, bool if name == "evidence_valid" else ENTRY[name])
        column.attrs = _flags(EVENTS) if name == "event" else {}
        yield name, column
    if matching := run[0].world.matching:
        yield "matching", xarray.Variable(_AXES[1:], matching.partners.reshape(run.grid.shape))


def _values(name: str, block: Block, offsets: _Indices) -> NDArray[Any]:
    """An array's cells, or a column's entries, for some of a block's frames."""
    if name not in block.arrays:
        return np.asarray(block.entries[name][offsets])
    return block.cells(name, offsets)


def _flags(labels: Collection[str]) -> dict[str, Any]:
    """The names of a variable's values, as the CF conventions write them."""
    meanings = " ".join(label.replace(" ", "_") for label in labels)
    return {"flag_values": list(range(len(labels))), "flag_meanings": meanings}


def _attributes(run: Replay) -> dict[str, Any]:
    settings = run[0].settings
    return {
        "family": run.family.name,
        "rules": msgspec.json.encode(settings.rules.as_dict()).decode(),
        "topology": settings.grid.topology,
        "stride": run.stride,
        "digest": run.digest,
    }


class _LazyFrames(BackendArray):
    def __init__(self, files: Any, name: str, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._files, self._name, self.shape, self.dtype = files, name, shape, np.dtype(dtype)

    def __getitem__(self, key: Any) -> Any:
        support = indexing.IndexingSupport.OUTER_1VECTOR
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: tuple[Any, ...]) -> NDArray[Any]:
        """A block at a time, so that one cell's history never needs the whole run in memory."""
        chosen, *window = key
        wanted = np.asarray(range(self.shape[0])[chosen] if np.ndim(chosen) == 0 else chosen, int)
        frames, order = np.unique(wanted, return_inverse=True)
        shape = _cropped(np.empty((0, *self.shape[1:])), window).shape[1:]
        values = np.empty((len(frames), *shape), self.dtype)
        with self._files.acquire_context() as run:
            for block in _blocks_holding(run, self._name, frames):
                start = block.indices.start
                low, high = np.searchsorted(frames, [start, start + len(block)])
                if low < high:
                    whole = _values(self._name, block, frames[low:high] - start)
                    values[low:high] = _cropped(whole, window)
        return values if np.array_equal(frames, wanted) else np.asarray(values[order])


def _cropped(values: NDArray[Any], window: list[Any]) -> NDArray[Any]:
    """Index each axis after the first by itself, as xarray means it."""
    for axis, key in reversed(list(enumerate(window, 1))):
        values = values[(*[slice(None)] * axis, key)]
    return values


def _blocks_holding(run: Replay, name: str, frames: _Indices) -> Iterator[Block]:
    """Checked blocks, leaving out the chunks between frames that are far apart."""
    for near in np.split(frames, np.flatnonzero(np.diff(frames) > frames_per_chunk(run.grid)) + 1):
        if len(near):
            yield from run.blocks_for(name, int(near[0]), int(near[-1]) + 1)
