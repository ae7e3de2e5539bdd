from .document import Page as Page
from .one_run import notebook_html as notebook_html
from .one_run import run_page as run_page
from .report import write_report as write_report
