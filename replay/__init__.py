"""Record, read, verify, compare and explain replays.

`__init__.pyi` lists the public names. Each loads on first use, so a command imports only its own.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
