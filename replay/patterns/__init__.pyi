from .builtin import BUILTIN_PATTERNS
from .pattern import Pattern
from .plaintext import format_cells
from .reading import parse_pattern, read_pattern
from .rle_writer import format_rle

__all__ = [
    "BUILTIN_PATTERNS",
    "Pattern",
    "format_cells",
    "format_rle",
    "parse_pattern",
    "read_pattern",
]
