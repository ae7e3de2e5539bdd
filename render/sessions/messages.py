"""What the page may ask for. Nothing here is a file path."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from ...kernels import Cell

MAX_STROKE = 100_000
MAX_PICTURE_SIDE = 4096

Count: TypeAlias = Annotated[int, Meta(ge=0)]
Text: TypeAlias = Annotated[str, Meta(max_length=200)]


class _Action(Struct, frozen=True, forbid_unknown_fields=True, tag=str.lower):
    """The `type` of each is its name in lower case."""


class Look(_Action, frozen=True):
    """Change nothing."""


class Step(_Action, frozen=True):
    steps: Annotated[int, Meta(ge=-1000, le=1000)] = 1


class Seek(_Action, frozen=True):
    position: Count


class Go(_Action, frozen=True):
    generation: Count


class Jump(_Action, frozen=True):
    """To the next or previous event or, in a comparison, to the first difference."""

    kind: Text | None = None
    """None for every kind."""
    backward: bool = False
    cell: Cell | None = None
    """The selected cell, which the walk goes on from."""


class Received(_Action, frozen=True):
    """The page has the whole of the replay that came with this receipt."""

    receipt: Count


class Paint(_Action, frozen=True):
    cells: Annotated[tuple[Cell, ...], Meta(min_length=1, max_length=MAX_STROKE)]
    like: Cell | None = None
    """The cell where this stroke began. Without one, the first of `cells` is inverted."""


class Rule(_Action, frozen=True):
    key: Text
    value: bool | Text | tuple[int, ...]


class Setting(_Action, frozen=True):
    key: Literal["family", "opening", "size", "topology", "seed", "density"]
    value: Text


class Reset(_Action, frozen=True):
    pass


class Clear(_Action, frozen=True):
    pass


class Undo(_Action, frozen=True):
    """Take back the last change."""


class Upload(_Action, frozen=True):
    """A pattern file's content. Its name is only ever shown."""

    name: Annotated[str, Meta(max_length=1000)]
    data: bytes


Move: TypeAlias = Step | Seek | Go | Jump
Change: TypeAlias = Paint | Rule | Setting | Reset | Clear | Upload | Undo


class Sight(Struct, frozen=True, forbid_unknown_fields=True):
    """How the page is looking at the board."""

    window: tuple[Count, Count, Count, Count] | None = None
    """The left, top, right and bottom of the cells in view; None for all."""
    pixels: Annotated[int, Meta(ge=1, le=MAX_PICTURE_SIDE)] = 1024
    """The longest side of a picture that the screen has room for."""
    color: bool = True
    deaths: bool = False
    inspect: Cell | None = None


class Request(Struct, frozen=True, forbid_unknown_fields=True):
    action: Look | Move | Change | Received
    sight: Sight = Sight()
    discard: bool = False
    """Whether the visitor has agreed to lose unsaved edits."""
    revision: Count | None = None
    """That of the state which the page shows."""


class Download(Struct, frozen=True, forbid_unknown_fields=True):
    kind: Literal["replay", "gif"]
    sight: Sight = Sight()


class Effect(Struct, frozen=True):
    """What the page must know about an action, beyond the state that it led to."""

    pause: bool = False
    note: str = ""
    select: Cell | None = None
    overtaken: bool = False
    """Whether another window had changed the state that the page showed."""
