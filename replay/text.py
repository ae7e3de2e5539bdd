"""Plain text for people to read."""

from collections.abc import Iterable


def printable(text: object) -> str:
    """One line with control characters spelled out, safe for a terminal or XML."""
    line = str(text)
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def aligned(rows: Iterable[Iterable[object]], indent: str = "") -> list[str]:
    """Rows as lines of left-aligned columns."""
    table = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [(indent + "  ".join(map(str.ljust, row, widths))).rstrip() for row in table]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
