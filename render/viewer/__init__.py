"""The interactive viewer: a page on loopback that shows a live world, a replay or two."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
