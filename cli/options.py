"""The arguments that several commands share, and their text forms."""

import re
from pathlib import Path
from typing import Annotated, TypeAlias

from typer import Argument, BadParameter, Option

Run: TypeAlias = Annotated[Path, Argument(metavar="RUN.h5", help="A replay.")]
Source: TypeAlias = Annotated[
    str, Argument(metavar="SOURCE", help="A family, a bundled scenario, a TOML file or RULE.py.")
]
NewReplay: TypeAlias = Annotated[
    Path, Option("--output", "-o", metavar="RUN.h5", help="The replay to write.")
]
Force: TypeAlias = Annotated[bool, Option("--force", help="Replace the output if it exists.")]
Dpi: TypeAlias = Annotated[
    int | None, Option("--dpi", metavar="N", help="Dots per inch of a .png chart (default 110).")
]
Json: TypeAlias = Annotated[bool, Option("--json", help="Print the result as JSON.")]
Junit: TypeAlias = Annotated[
    Path | None, Option("--junit", metavar="FILE", help="Also write a JUnit XML report.")
]

At: TypeAlias = Annotated[
    int | None, Option("--at", metavar="G", help="A generation; by default the last.")
]
FrameIndex: TypeAlias = Annotated[
    int | None,
    Option("--frame", metavar="N", help="A stored frame, such as the one before an edit."),
]
First: TypeAlias = Annotated[
    int | None, Option("--from", metavar="G", help="The first generation.")
]
Last: TypeAlias = Annotated[int | None, Option("--to", metavar="G", help="The last generation.")]

Size: TypeAlias = Annotated[
    str | None, Option("--size", metavar="N|WxH", help="Sides of 3 to 8192 (default 120).")
]
Seed: TypeAlias = Annotated[
    int | None, Option("--seed", metavar="S", help="Seeds the soup and matching (default 1).")
]
Density: TypeAlias = Annotated[
    float | None, Option("--density", metavar="D", help="The soup's live share (default 0.3).")
]
Topology: TypeAlias = Annotated[
    str | None, Option("--topology", metavar="T", help="torus or bounded.")
]
Pattern: TypeAlias = Annotated[
    str | None, Option("--pattern", metavar="FILE|NAME", help="Open with a pattern.")
]
Set: TypeAlias = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Set a rule; lifereplay list names them."),
]


def parse_rules(assignments: list[str] | None) -> dict[str, str]:
    return dict(split_assignment(each, "--set", "KEY=VALUE") for each in assignments or ())


def split_assignment(text: str, option: str, form: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise BadParameter(f"{text!r} is not {form}", param_hint=option)
    return key, value


def chart_dpi(dpi: int | None, plot: Path | None) -> int:
    if dpi is not None and plot is None:
        raise BadParameter("there is no chart; add --plot FILE", param_hint="--dpi")
    return 110 if dpi is None else dpi


def parse_cell(text: str, option: str = "--cell") -> tuple[int, int]:
    if match := re.fullmatch(r"\s*\(?\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*\)?\s*", text):
        return int(match[1]), int(match[2])
    raise BadParameter(f"{text!r} is not X,Y, such as 12,40", param_hint=option)
