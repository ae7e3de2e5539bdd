"""Runs a survey as a command, and reads its table."""

import csv
import shlex
from pathlib import Path

from lifereplay import cli


def read_table(path="t.csv"):
    with Path(path).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def survey_command(line):
    return cli.run(["survey", *shlex.split(line)])
