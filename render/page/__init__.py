"""A run in one HTML file: the viewer's front end, with the run and its rule inside the page."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
