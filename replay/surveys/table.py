"""A survey's CSV file: rows are appended as runs finish, and put in order at the end.

The last cell of a row, `check`, is a digest of its settings and a checksum of its other cells.
It tells a row that can be kept from one that is torn, edited or part of another survey.
"""

import csv
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO, TypeAlias

from ...kernels import InputError
from ...kernels.registry import is_built_in
from .columns import Measured, parse_measures, value_text
from .plan import SurveyPlan
from .results import Results, Survey, object_columns, rows_of
from .trial import Trial

Append: TypeAlias = Callable[[Trial, Mapping[int, Measured]], None]

_MAX_LINE, _MAX_CENSUS_LINE = 1 << 16, 1 << 28
_CHECK = re.compile(r"[0-9a-f]{12}-[0-9a-f]{8}")
_REMEDY = "choose another output path, or delete it to start again"


class Table:
    def __init__(self, plan: SurveyPlan, path: Path) -> None:
        self._plan, self._path = plan, path
        self._header = [*plan.columns, "check"]
        self._trials = {trial.digest: trial for trial in plan.distinct_trials}
        self._max_line = _MAX_CENSUS_LINE if plan.census else _MAX_LINE
        self._seeds = frozenset(plan.seeds)
        self._has_header = False
        self._torn_bytes = 0
        self._line_is_open = False

    def read(self) -> Results:
        """The finished runs. Anything that is not ours is refused and left as it is."""
        results: Results = {}
        csv.field_size_limit(max(csv.field_size_limit(), self._max_line))
        if self._path.is_file():
            with self._path.open(
                encoding="utf-8-sig", errors="surrogateescape", newline=""
            ) as file:
                for number, line in enumerate(iter(partial(file.readline, self._max_line), ""), 1):
                    self._read_line(number, line, results)
        return results

    @contextmanager
    def appending(self) -> Iterator[Append]:
        """Add to the table that was `read`. Each row is safe from a kill once it is appended."""
        with self._path.open("a", encoding="utf-8", newline="") as file:
            file.truncate(file.tell() - self._torn_bytes)
            file.write("\n" * self._line_is_open)
            _write(file, [] if self._has_header else [self._header])
            yield lambda trial, by_seed: _write(file, self._lines(trial, by_seed))
            os.fsync(file.fileno())

    def write_whole(self, path: Path, survey: Survey) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            _write(file, [self._header])
            for group in survey.distinct_groups:
                _write(file, self._lines(group.trial, group.by_seed))

    def _lines(self, trial: Trial, by_seed: Mapping[int, Measured]) -> Iterator[list[str]]:
        # No cell can act as a formula: outside text is inside the command, or a safe path.
        for row in rows_of(self._plan, trial, by_seed):
            cells = list(map(value_text, row.values()))
            yield [*cells, f"{trial.digest}-{_checksum(cells)}"]

    def _read_line(self, number: int, line: str, results: Results) -> None:
        cells = [cell.strip() for cell in next(csv.reader([line]))]
        if self._is_torn(line, cells):
            self._torn_bytes = len(line.encode(errors="surrogateescape"))
            return
        self._line_is_open = not line.endswith(("\n", "\r"))
        if not any(cells):
            return
        if self._has_header:
            run, measured = self._parse_row(number, cells)
            results[run] = measured
        else:
            self._require_header(cells)
            self._has_header = True

    def _is_torn(self, line: str, cells: list[str]) -> bool:
        """Whether this is the start of a line of ours, cut off by a kill or a full disk."""
        if line.endswith(("\n", "\r")) or len(line) == self._max_line:
            return False
        written = line.rstrip("\0")  # A power failure can leave zeros.
        if not self._has_header:
            return ",".join(self._header).startswith(written)
        starts = {f"{trial.family.name}," for trial in self._trials.values()}
        is_ours = any(start.startswith(written[: len(start)]) for start in starts)
        return is_ours and not _CHECK.fullmatch(cells[-1])

    def _require_header(self, cells: list[str]) -> None:
        if [cell.lower() for cell in cells] == self._header:
            return
        if "settled_at" not in cells:
            cause = "does not begin with a survey's comma-separated UTF-8 header"
        elif missing := [name for name in self._header if name not in cells]:
            cause = f"was made with other settings or edited: it has no column {missing[0]}"
        elif added := [
            name for name in ("healed_at", "objects") if name in {*cells} - {*self._header}
        ]:
            cause = f"was made with --perturb or --census: it has the column {added[0]}"
        else:
            cause = "has columns that were added or moved"
        raise InputError(f"{self._path} {cause}; {_REMEDY}")

    def _parse_row(self, number: int, cells: list[str]) -> tuple[tuple[Trial, int], Measured]:
        digest, _, checksum = cells[-1].lower().partition("-")
        try:
            if checksum != _checksum(cells[:-1]):
                raise ValueError(checksum)
            row = dict(zip(self._header, cells, strict=True))
            seed, trial = int(row["seed"]), self._trials.get(digest)
            if trial and seed in self._seeds:
                return (trial, seed), parse_measures(trial, row)
        except ValueError:
            raise InputError(
                f"line {number} of {self._path} was changed after the survey wrote it, perhaps by "
                "a spreadsheet; delete that line to run it again, or choose another output path"
            ) from None
        raise InputError(
            f"{self._path} was made with other settings: line {number} has {self._difference(row)}",
            f"repeat its settings, {_REMEDY}",
        )

    def _difference(self, row: Mapping[str, str]) -> str:
        if int(row["seed"]) not in self._seeds:
            return f"seed {row['seed']}"
        planned = [trial.settings for trial in self._trials.values()]
        for key in self._header[: self._header.index("seed")]:
            if all(value_text(each.get(key)).lower() != row[key].lower() for each in planned):
                return f"{key} {row[key][:60] or 'none'}"
        return "another opening" if is_built_in(self._plan.family) else "another opening or rule"


def write_objects(survey: Survey, path: Path) -> None:
    """The census, which follows from the table's rows and so is always written whole."""
    with path.open("w", encoding="utf-8", newline="") as file:
        _write(file, [object_columns(survey.plan)])
        _write(file, (list(map(value_text, row.values())) for row in survey.objects))


def _checksum(cells: list[str]) -> str:
    """Blind to letter case, because spreadsheets save `true` as `TRUE`."""
    text = ",".join(cells).lower().encode(errors="surrogateescape")
    return f"{zlib.crc32(text):08x}"


def _write(file: TextIO, lines: Iterable[list[str]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(lines)
    file.flush()
