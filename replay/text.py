"""Keeps text that came from a file from acting as anything else."""


def printable(text: object) -> str:
    """One line with control characters spelled out, safe for a terminal or XML."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(text))
