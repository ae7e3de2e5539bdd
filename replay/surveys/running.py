"""Hands a survey's runs to the workers and keeps what they finish."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, wait
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from ...kernels import InputError
from ...kernels.engine.threads import usable_cores
from ...kernels.progress import Progress, no_progress
from ...kernels.world import require_count
from ..errors import Interrupted
from ..files.output import staged_output
from ..files.signals import held_signals
from .cluster import cluster_workers
from .columns import Measured
from .plan import SurveyPlan, make_plan
from .results import Results, Survey
from .sweep import Seeds, Sweep
from .table import Append, Table, write_objects
from .trial import Trial
from .workers import MAX_WORKERS, LocalWorkers, Pending, Workers

DEFAULT_SEEDS, DEFAULT_STEPS = "1-100", 2000
# Tasks are long enough to repay their trip, and short enough to share evenly and to lose little.
_CELL_STEPS_PER_TASK, _MOST_RUNS_PER_TASK, _TASKS_PER_WORKER = 1 << 30, 256, 16
# Few enough are handed out that some remain for workers that join later.
_UNDER_WAY_PER_WORKER = 3
_SIGNAL_POLL_SECONDS = 0.1

_Task: TypeAlias = tuple[Trial, list[int]]
_Team: TypeAlias = int | str
"""Who is to do the work: a number of threads, or a scheduler's address."""


def survey(
    source: str | Path,
    output: str | Path | None = None,
    *,
    seeds: Seeds = DEFAULT_SEEDS,
    sweep: Sweep | None = None,
    steps: int = DEFAULT_STEPS,
    perturb: bool = False,
    census: str | Path | bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **world_options: Any,
) -> Survey:
    """Classify a run for each seed and each valid combination of the values in `sweep`.

    The CSV table `output` gets a row for each run, and keeps those that it already has.
    `perturb` also follows a copy of each run with one cell flipped. `census` counts the objects
    that each run leaves; if it is a path, their totals are written there.
    `world_options` are `load_scenario`'s: size, density, topology, pattern and rules.
    """
    team = _team(workers, scheduler)
    plan = make_plan(source, seeds, sweep or {}, steps, world_options, perturb, bool(census))
    if isinstance(census, bool) or not census:
        return _surveyed(plan, output, team, progress)
    if output is not None and Path(output).resolve() == Path(census).resolve():
        raise InputError(f"{census} cannot be both the table and the census", "choose another path")
    with staged_output(census, inputs=[*plan.files, *([output] if output else [])]) as partial:
        result = replace(_surveyed(plan, output, team, progress), census_path=Path(census))
        write_objects(result, partial)
    return result


def _team(workers: int | None, scheduler: str | None) -> _Team:
    if scheduler is not None and workers is not None:
        raise InputError("a cluster brings its own workers; give --workers or --scheduler")
    if scheduler is not None and not scheduler.strip():
        raise InputError("the scheduler's address is empty; give one such as tcp://HOST:8786")
    count = usable_cores() if workers is None else workers
    return scheduler or require_count(count, "workers", minimum=1, maximum=MAX_WORKERS)


def _started(team: _Team, runs: int, stop: Callable[[], bool]) -> AbstractContextManager[Workers]:
    if isinstance(team, str):
        return cluster_workers(team)
    return closing(LocalWorkers(min(team, runs), stop))


def _surveyed(
    plan: SurveyPlan, output: str | Path | None, team: _Team, progress: Progress
) -> Survey:
    results: Results = {}
    if output is None:
        _complete(plan, results, team, nullcontext(), progress)
        return Survey(plan, None, results, resumed=0)
    path = Path(output)
    table = Table(plan, path)
    with staged_output(path, inputs=plan.files) as ordered:
        results = table.read()
        resumed = len(results)
        # A pipe takes only the finished table.
        journal = nullcontext() if ordered == path else table.appending()
        if resumed < plan.runs:
            _complete(plan, results, team, journal, progress)
        result = Survey(plan, path, results, resumed)
        table.write_whole(ordered, result)
    return result


def _complete(
    plan: SurveyPlan,
    results: Results,
    team: _Team,
    journal: AbstractContextManager[Append | None],
    progress: Progress,
) -> None:
    """Add the missing runs to `results`, and to the journal as they finish."""

    def stop() -> bool:
        return bool(signals)

    with _started(team, plan.runs, stop) as workers, journal as append, held_signals() as signals:
        tasks = _tasks(plan, results, workers)
        for trial, by_seed in _finished(tasks, workers, stop):
            if append:
                append(trial, by_seed)
            results.update(((trial, seed), measured) for seed, measured in by_seed.items())
            progress(len(results), plan.runs)
    if signals:
        kept = "are in the table; repeat the command to go on" if append else "were finished"
        raise Interrupted(f"interrupted: {len(results):,} of {plan.runs:,} runs {kept}", signals[0])


def _tasks(plan: SurveyPlan, results: Results, workers: Workers) -> Iterator[_Task]:
    """Each is sized for the workers that there are when it is asked for."""
    missing = plan.runs - len(results)
    for trial in plan.distinct_trials:
        seeds = iter([seed for seed in plan.seeds if (trial, seed) not in results])
        affordable = _CELL_STEPS_PER_TASK // (trial.grid.cells * (trial.steps + 1))
        while True:
            fair_share = missing // (max(workers.size(), 1) * _TASKS_PER_WORKER)
            size = max(min(fair_share, affordable, _MOST_RUNS_PER_TASK), 1)
            if not (batch := list(islice(seeds, size if trial.is_seeded else None))):
                break
            yield trial, batch


def _finished(
    tasks: Iterator[_Task], workers: Workers, stop: Callable[[], bool]
) -> Iterator[tuple[Trial, Mapping[int, Measured]]]:
    """Results in the order that they arrive, with a bounded number of tasks under way."""
    pending: dict[Pending, _Task] = {}
    while not stop():
        room = max(workers.size(), 1) * _UNDER_WAY_PER_WORKER - len(pending)
        for task in islice(tasks, max(room, 0)):
            pending[workers.submit(*task)] = task
        if not pending:
            return
        for future in wait(pending, _SIGNAL_POLL_SECONDS, FIRST_COMPLETED).done:
            trial, seeds = pending.pop(future)
            try:
                runs = future.result()
            except CancelledError:
                if stop():
                    continue
                raise
            yield trial, dict(zip(seeds, runs, strict=True))
