from .builtin import BUILTIN_PATTERNS as BUILTIN_PATTERNS
from .pattern import Pattern as Pattern
from .plaintext import format_cells as format_cells
from .reading import parse_pattern as parse_pattern
from .reading import read_pattern as read_pattern
from .rle_writer import format_rle as format_rle
