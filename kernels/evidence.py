"""Evidence arrays, made and unpacked only when someone looks at them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

from numpy.typing import NDArray

from .grid import Cells, Grid, read_only
from .packing import Packed, cell_values, unpack

_Array = TypeVar("_Array", bound=NDArray[Any])


class LazyArrays(Mapping[str, _Array]):
    """Read-only arrays by name, each made by `load` on first use."""

    def __init__(self, names: Collection[str], load: Callable[[str], _Array]) -> None:
        self._names = names
        self._load = load
        self._loaded: dict[str, _Array] = {}

    def __getitem__(self, name: str) -> _Array:
        if name not in self._names:
            raise KeyError(name)
        if name not in self._loaded:
            self._loaded[name] = read_only(self._load(name))
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<arrays {', '.join(self._names)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Evidence(LazyArrays[Cells]):
    """A Step's `[y, x]` arrays, each unpacked on first use."""

    def __init__(self, bits: Mapping[str, int], grid: Grid, packed: Callable[[str], Packed]):
        super().__init__(bits, lambda name: unpack(packed(name), bits[name], grid.shape))
        self._bits, self._packed = bits, packed

    def take(self, name: str, cells: Any) -> Any:
        return cell_values(self._packed(name), self._bits[name], cells)


def values_at(evidence: Mapping[str, Cells], name: str, cells: Any) -> Any:
    """An array's values at one or many `y * width + x`, without unpacking it for them."""
    if isinstance(evidence, Evidence):
        return evidence.take(name, cells)
    return evidence[name].take(cells)
