from .charts.run_chart import run_chart
from .charts.survey_chart import regime_map, survey_chart
from .divergence import render_diff
from .lessons import render_lesson
from .outputs.destination import Rendered
from .pictures import notebook_png, render

__all__ = [
    "Rendered",
    "notebook_png",
    "regime_map",
    "render",
    "render_diff",
    "render_lesson",
    "run_chart",
    "survey_chart",
]
