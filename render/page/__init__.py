"""A run in one HTML file: the viewer's front end, with the run and its rule inside the page."""

from .document import Page
from .one_run import notebook_html, run_page
from .report import write_report

__all__ = ["Page", "notebook_html", "run_page", "write_report"]
