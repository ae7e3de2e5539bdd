"""A finished page, for a file or a notebook."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from ...replay.files.output import staged_output
from ...replay.text import printable
from ..outputs.destination import Rendered
from .shell import PAYLOAD_MARK, shell

_NOTEBOOK_STYLE = "width: 100%; height: 640px; border: 0"


@dataclass(frozen=True)
class Page:
    generations: range
    size: tuple[int, int]
    """The board's width and height."""
    inputs: tuple[Path, ...]
    payload: str = field(repr=False)

    @property
    def html(self) -> str:
        return shell().html.replace(PAYLOAD_MARK, self.payload)

    def save(self, path: str | Path) -> Rendered:
        write_html(self.html, path, self.inputs)
        return Rendered(Path(path), self.generations, self.size)

    def _repr_html_(self) -> str:
        """The caption is what remains where a notebook is not trusted to show frames."""
        names = " and ".join(printable(path.name) for path in self.inputs)
        caption = escape(f"{names}, generations {self.generations[0]} to {self.generations[-1]}")
        frame = f'sandbox="allow-scripts" title="{caption}" style="{_NOTEBOOK_STYLE}"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe><p>{caption}</p>'


def write_html(html: str, path: str | Path, inputs: Iterable[str | Path]) -> None:
    # Bytes, since a change of line endings would no longer match the policy's hashes.
    with staged_output(path, inputs=inputs) as partial:
        partial.write_bytes(html.encode())
