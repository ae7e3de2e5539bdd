"""Puts a suite to a program, and stops to explain its first mistake."""

import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from ....kernels import AnyFamily, InputError
from ....kernels.grid import Size
from ...files.control import Progress, no_progress
from ...text import counted
from .cases import CaseMaker
from .diagnosis import Diagnosis
from .protocol import Case, Mistake, ProgramError, Skip, mistake_in, spelled_reply
from .result import Conformance, Failure, Trouble
from .scope import Scope
from .shrinking import Shrinker
from .subject import Program, Subject, subject_of
from .suite import Suite
from .tally import Tally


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
    run = _Run(Suite(Scope.of(family, rules, size, topology), exhaustive), exhaustive)
    try:
        with subject_of(program, timeout) as subject:
            run.check(subject, progress)
    except ProgramError as error:
        run.trouble = Trouble(str(error))
    return run.result()


def assert_conforms(family: str | AnyFamily, program: Program, **options: Any) -> Conformance:
    """`conform` for a test: raises AssertionError with the report unless the program passes."""
    __tracebackhide__ = True
    result = conform(family, program, **options)
    if not result.ok:
        raise AssertionError(str(result))
    return result


class _Run:
    def __init__(self, suite: Suite, exhaustive: bool) -> None:
        self._suite, self._exhaustive, self._tally = suite, exhaustive, Tally(suite)
        self._began = time.monotonic()
        self._shrinker: Shrinker | None = None
        self._shared: list[str] = []
        self._earlier: list[dict[str, Any]] = []
        self.trouble: Trouble | None = None

    def check(self, subject: Subject, progress: Progress) -> None:
        try:
            for case in chain(self._suite.cases(progress), self._second_chances()):
                reply = subject.ask(case)
                if mistake := mistake_in(case, reply):
                    self._explain(subject, mistake)
                    break
                self._tally.add(case, reply)
            subject.finish()
        except ProgramError as error:
            request = subject.asked.request() if subject.asked else None
            self.trouble = Trouble(str(error), request, tuple(subject.stderr()))

    def _second_chances(self) -> Iterator[Case]:
        """For a program that skips most sizes: what it thereby missed, at a size that it takes."""
        self._suite.proving = False
        if grid := self._tally.size_to_retry():
            suite = Suite(replace(self._suite.scope, size=(grid.width, grid.height)), False)
            for rules in self._tally.settings_to_retry():
                yield from suite.under(rules)

    def _explain(self, subject: Subject, first: Mistake) -> None:
        make = CaseMaker(self._suite.scope)
        self._shrinker = Shrinker(subject, make, first)
        self._shrinker.run()
        smallest = self._shrinker.best
        for steps in range(1, smallest.case.steps):
            if not isinstance(reply := subject.ask(replace(smallest.case, steps=steps)), Skip):
                self._earlier.append(spelled_reply(reply))
        self._shared = Diagnosis(subject, make, smallest, first.case).shared()

    def result(self) -> Conformance:
        failures = (self._failure(self._shrinker.best),) if self._shrinker else ()
        flaw = str(failures[0]) if failures else self._flaw()
        coverage = self._tally.coverage(finished=not flaw)
        passed = f"right in {counted(coverage.cases, 'case')} of {coverage.cells:,} cells"
        if skipped := self._tally.skipped.total():
            passed += f"; it skipped {skipped:,}"
        return Conformance(
            ok=not flaw,
            family=self._suite.scope.family.name,
            status="passed" if not flaw else "error" if self.trouble and not failures else "failed",
            summary=flaw or passed,
            failures=failures,
            error=self.trouble,
            coverage=coverage,
            skipped=dict(self._tally.skipped),
            proof=self._proof() if self._exhaustive and not flaw else (),
            seconds=round(time.monotonic() - self._began, 3),
        )

    def _flaw(self) -> str | None:
        remedy = "narrow the cases with --set, --size and --topology to what it supports"
        if self.trouble:
            return self.trouble.message
        if not self._tally.cases:
            return f"nothing was checked, since the program skipped every case; {remedy}"
        if gaps := self._tally.gaps_in_proof:
            return f"the program skipped {counted(gaps, 'board')} that the proof needs; {remedy}"
        return None

    def _failure(self, mistake: Mistake) -> Failure:
        case = mistake.case
        return Failure(
            request=case.request(),
            array=mistake.array,
            cell=mistake.cell,
            expected=spelled_reply(case.expected),
            reply=spelled_reply(mistake.theirs),
            earlier_replies=tuple(self._earlier),
            explanation=case.after.explain(mistake.cell),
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
