"""Pictures and animations of replays."""

from .charts_regimes import regime_map
from .charts_run import run_chart
from .destination import Rendered
from .divergence import render_diff
from .pictures import notebook_png, render

__all__ = ["Rendered", "notebook_png", "regime_map", "render", "render_diff", "run_chart"]
