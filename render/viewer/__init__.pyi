from .launch import view as view
from .server import Viewer as Viewer
