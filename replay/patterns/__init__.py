"""Pattern files: RLE, plaintext, Life 1.05, Life 1.06 and macrocell, and the built-in names.

`__init__.pyi` lists the public names. Each loads on first use, so a soup needs no parser.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
