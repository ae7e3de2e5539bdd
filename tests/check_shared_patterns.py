"""Check a folder of other people's pattern files against the results in its SOURCES.tsv.

    python tests/check_shared_patterns.py [FOLDER]

The files are not ours to distribute, so this runs beside the test suite.
"""

import csv
import sys
from pathlib import Path

from lifereplay.kernels.errors import InputError
from lifereplay.replay.patterns import read_pattern

DEFAULT_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "patterns"


def mismatch(folder: Path, row: dict[str, str]) -> str | None:
    """How reading the row's file departs from the row, if it does."""
    path = folder / row["file"]
    if not path.is_file():
        return "is missing"
    try:
        population = read_pattern(path).population
    except InputError as error:
        return None if row["expected"] == "refuse" else f"was refused: {error}"
    if row["expected"] == "refuse":
        return "was read, and should be refused"
    if population != int(row["population"]):
        return f"has {population} cells, not {row['population']}"
    return None


def main(folder: Path) -> int:
    sources = folder / "SOURCES.tsv"
    if not sources.is_file():
        print(f"{sources} does not exist; name the folder that holds it", file=sys.stderr)
        return 2
    with sources.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    failures = [f"{row['file']} {fault}" for row in rows if (fault := mismatch(folder, row))]
    print(*failures, f"{len(rows) - len(failures)} of {len(rows)} files as expected", sep="\n")
    return 1 if failures or not rows else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_FOLDER))
