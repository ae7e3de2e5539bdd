"""Pictures and animations of replays."""

from .comparison import render_diff
from .destination import Rendered
from .pictures import notebook_png, render

__all__ = ["Rendered", "notebook_png", "render", "render_diff"]
