from typing import TYPE_CHECKING

from . import options
from .terminal import aligned, counted, show, show_json

if TYPE_CHECKING:
    from ..replay import Summary


def info(run: options.Run, as_json: options.Json = False) -> None:
    """Describe a replay."""
    from .. import replay

    summary = replay.info(run)
    if as_json:
        show_json(summary)
    else:
        show(summary.path, *aligned(_rows(summary).items(), "  "))


def _rows(run: "Summary") -> dict[str, str]:
    from ..kernels.rules import setting_text

    drawn = {"seed": run.seed, "density": run.density}
    opening = [run.opening, *(f"{k} {value}" for k, value in drawn.items() if value is not None)]
    stride = f", each {run.stride} generations" if run.stride > 1 else ""
    return {
        "Family": run.family,
        "Rules": " ".join(f"{key}={setting_text(value)}" for key, value in run.rules.items()),
        "Board": f"{run.size[0]}x{run.size[1]} {run.topology}",
        "Opening": ", ".join(opening),
        "Generations": f"{run.first_generation} to {run.last_generation}",
        "Frames": f"{run.frames:,}{stride}, {counted(run.edits, 'edit')}",
        "Population": f"{run.opening_population:,} at first, {run.population:,} at last",
        "Evidence": ", ".join(run.evidence) or "none",
        "File": f"format {run.version[0]}.{run.version[1]}, {run.origin} by {run.producer}, "
        f"{run.bytes / 1e6:.2f} MB",
        "Digest": run.digest,
    }
