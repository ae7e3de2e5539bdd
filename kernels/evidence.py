"""Arrays that are unpacked only when someone looks at them."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from .grid import Cells, read_only


class LazyArrays(Mapping[str, Cells]):
    def __init__(self, names: Collection[str], load: Callable[[str], Cells]) -> None:
        self._names = names
        self._load = load
        self._loaded: dict[str, Cells] = {}

    def __getitem__(self, name: str) -> Cells:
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
