from .charts.run_chart import run_chart as run_chart
from .charts.survey_chart import regime_map as regime_map
from .charts.survey_chart import survey_chart as survey_chart
from .divergence import render_diff as render_diff
from .lessons import render_lesson as render_lesson
from .outputs.destination import Rendered as Rendered
from .pictures import notebook_png as notebook_png
from .pictures import render as render
