"""From what the user named to a running viewer."""

import threading
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from ... import replay
from ...kernels import FAMILIES, InputError, World
from ...replay import Scenario
from ...replay.files.kinds import is_hdf5
from ...replay.files.pipes import is_pipe
from ...replay.text import printable
from ..sessions.recording import Recording
from ..sessions.session import Session
from ..sessions.side_by_side import SideBySide
from ..sessions.workbench import Workbench
from .server import Viewer, listen

Source: TypeAlias = str | Path | Scenario | World


def view(
    source: Source | None = None,
    other: str | Path | None = None,
    *,
    port: int = 0,
    open_browser: bool = True,
    **world_options: Any,
) -> Viewer:
    """Start a viewer in the background and return it.

    `source` is a family, a bundled scenario, a TOML file, a world or a replay; `other` is a
    second replay to compare it with. `world_options` are `load_scenario`'s: size, seed, density,
    topology, pattern and rules.
    """
    source = next(iter(FAMILIES)) if source is None else source
    options = {key: value for key, value in world_options.items() if value not in (None, {})}
    with ExitStack() as resources:
        listener = resources.enter_context(listen(port))
        session = _session(source, other, options, resources)
        private = resources.enter_context(TemporaryDirectory()) if open_browser else None
        viewer = Viewer(session, listener, resources.pop_all())
    if private:
        _open_browser(viewer.url, Path(private))
    return viewer


def _open_browser(url: str, private_folder: Path) -> None:
    """Open `url` by way of a file, since every account can read a browser's command line."""
    page = private_folder / "lifereplay.html"
    page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0;url={url}">')
    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=(page.as_uri(),), daemon=True).start()


def _session(
    source: Source, other: str | Path | None, options: dict[str, Any], resources: ExitStack
) -> Session:
    if isinstance(source, str | Path) and not _is_replay(Path(source)):
        source, options = replay.load_scenario(source, **options), {}
    if options:
        raise InputError(
            f"{next(iter(options))} cannot change a replay or a world that is already built; "
            "leave it out and edit in the page"
        )
    if isinstance(source, str | Path):
        if other is None:
            recording = Recording(resources.enter_context(replay.open(source)))
            return Workbench(recording, recording.name)
        # An altered cell is just what a comparison should show, and its verdict names the damage.
        a, b = (resources.enter_context(replay.open(path, "order")) for path in (source, other))
        return SideBySide(Recording(a), Recording(b))
    if other is not None:
        raise InputError("only two replays can be compared; record the first one")
    if isinstance(source, World):
        return Workbench(source, source.family.name)
    return Workbench(source.world, printable(source.name), source)


def _is_replay(path: Path) -> bool:
    return path.suffix.lower() in (".h5", ".hdf5") or is_pipe(path) or is_hdf5(path)
