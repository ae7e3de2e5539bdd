"""Puts a suite to a program, and stops to explain its first mistake."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from ....kernels import AnyFamily, InputError
from ....kernels.grid import Size
from ....kernels.progress import Progress, no_progress
from ...text import counted
from .cases import CaseMaker
from .diagnosis import Diagnosis
from .protocol import Ask, Case, ProgramError, Reply, spelled_reply
from .result import Conformance, Failure, Trouble
from .scope import Scope
from .score import Score
from .shrinking import Shrinker
from .subject import Program, asking
from .suite import Suite


def conform(
    family: str | AnyFamily,
    program: Program,
    *,
    rules: Mapping[str, object] | None = None,
    size: Size | None = None,
    topology: str | None = None,
    exhaustive: bool = False,
    timeout: float = 10,
    progress: Progress = no_progress,
) -> Conformance:
    """Check a command, or a function from a request to its reply, against `family`.

    `rules`, `size` and `topology` narrow the cases. A command has `timeout` seconds for a reply,
    and longer for a large case.
    """
    if not 0 < timeout < math.inf:
        raise InputError(f"timeout cannot be {timeout}", "give a number of seconds above 0")
    run = _Run(Suite(Scope.of(family, rules, size, topology), exhaustive))
    try:
        with asking(program, timeout) as ask:
            run.check(ask, progress)
    except ProgramError as error:
        return run.result(Trouble(str(error), error.request, error.stderr))
    return run.result(None)


def assert_conforms(family: str | AnyFamily, program: Program, **options: Any) -> Conformance:
    """`conform` for a test: raises AssertionError with the report unless the program passes."""
    __tracebackhide__ = True
    result = conform(family, program, **options)
    if not result.ok:
        raise AssertionError(str(result))
    return result


class _Run:
    def __init__(self, suite: Suite) -> None:
        self._suite, self._score, self._began = suite, Score(suite), time.monotonic()
        self._shrinker: Shrinker | None = None
        self._shared: list[str] = []
        self._earlier: list[dict[str, Any]] = []

    def check(self, ask: Ask, progress: Progress) -> None:
        for reply in map(ask, chain(self._suite.cases(progress), self._second_chances())):
            if reply.wrong_array:
                return self._explain(ask, reply)
            self._score.add(reply)

    def _second_chances(self) -> Iterator[Case]:
        """For a program that skips most sizes: what it thereby missed, at a size that it takes."""
        self._suite.proving = False
        if grid := self._score.size_to_retry():
            suite = Suite(replace(self._suite.scope, size=(grid.width, grid.height)), False)
            for rules in self._score.settings_to_retry():
                yield from suite.under(rules)

    def _explain(self, ask: Ask, first: Reply) -> None:
        make = CaseMaker(self._suite.scope)
        self._shrinker = Shrinker(ask, make, first)
        self._shrinker.run()
        smallest = self._shrinker.best
        for steps in range(1, smallest.case.steps):
            if arrays := ask(replace(smallest.case, steps=steps)).arrays:
                self._earlier.append(spelled_reply(arrays))
        self._shared = Diagnosis(ask, make, smallest, first.case).shared()

    def result(self, trouble: Trouble | None) -> Conformance:
        failures = (self._failure(self._shrinker.best),) if self._shrinker else ()
        flaw = str(failures[0]) if failures else trouble.message if trouble else self._gap()
        coverage = self._score.coverage(finished=not flaw)
        passed = f"right in {counted(coverage.cases, 'case')} of {coverage.cells:,} cells"
        if skipped := self._score.skipped.total():
            passed += f"; it skipped {skipped:,}"
        return Conformance(
            ok=not flaw,
            family=self._suite.scope.family.name,
            status="passed" if not flaw else "error" if trouble and not failures else "failed",
            summary=flaw or passed,
            failures=failures,
            error=trouble,
            coverage=coverage,
            skipped=dict(self._score.skipped),
            proof=self._proof() if self._suite.windows and not flaw else (),
            seconds=round(time.monotonic() - self._began, 3),
        )

    def _gap(self) -> str | None:
        """Why a run without a mistake still fails, if it does."""
        remedy = "narrow the cases with --set, --size and --topology to what it supports"
        if not self._score.answered:
            return f"nothing was checked, since the program skipped every case; {remedy}"
        if gaps := self._score.gaps_in_proof:
            return f"the program skipped {counted(gaps, 'board')} that the proof needs; {remedy}"
        return None

    def _failure(self, mistake: Reply) -> Failure:
        case = mistake.case
        return Failure(
            request=case.request(),
            array=mistake.wrong_array,
            cell=mistake.wrong_cell,
            expected=spelled_reply(case.expected),
            reply=spelled_reply(mistake.arrays),
            earlier_replies=tuple(self._earlier),
            explanation=case.after.explain(mistake.wrong_cell),
            shared=tuple(self._shared),
        )

    def _proof(self) -> tuple[str, ...]:
        side, rules = 2 * self._suite.radius + 1, str(self._suite.scope.rules) or "its one rule"
        return (
            f"Proved: one Step is right for all {2 ** (side * side):,} neighborhoods of "
            f"{side}x{side} cells, under {rules}.",
            "This assumes that the program decides a cell from its neighborhood alone, in the same "
            "way at every position, size and generation.",
            "Edges, other settings and several Steps in a row were tested by cases, not proved.",
        )
