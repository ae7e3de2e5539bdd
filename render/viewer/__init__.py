"""The interactive viewer: a page on loopback that shows a live world, a replay or two."""

from .launch import view
from .server import Viewer

__all__ = ["Viewer", "view"]
