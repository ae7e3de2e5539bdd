"""Hands a survey's runs to the workers and keeps what they finish."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ...kernels import InputError
from ...kernels.world import require_count
from ..errors import Interrupted
from ..files.control import Progress, held_signals, no_progress
from ..files.output import staged_output
from ..files.threads import usable_cores
from .cluster import cluster_workers
from .plan import SurveyPlan, make_plan
from .results import Results, Survey
from .sweep import Seeds, Sweep
from .table import Append, Table
from .trial import Measured, Trial
from .workers import MAX_WORKERS, TaskFailed, Workers, local_workers

DEFAULT_SEEDS, DEFAULT_STEPS = "1-100", 2000
# Tasks are long enough to repay their trip, and short enough to share evenly and to lose little.
_CELL_STEPS_PER_TASK, _MOST_RUNS_PER_TASK, _TASKS_PER_WORKER = 1 << 30, 256, 16
_SIGNAL_POLL_SECONDS = 0.1


class _Task(NamedTuple):
    trial: Trial
    seeds: list[int]


class _Team(NamedTuple):
    """Who is to do the work. Nothing starts or connects until there is some."""

    local: int
    scheduler: str | None

    @classmethod
    def of(cls, workers: int | None, scheduler: str | None) -> "_Team":
        if scheduler is not None and workers is not None:
            raise InputError("a cluster brings its own workers; give --workers or --scheduler")
        if scheduler is not None and not scheduler.strip():
            raise InputError("the scheduler's address is empty; give one such as tcp://HOST:8786")
        count = usable_cores() if workers is None else workers
        return cls(require_count(count, "workers", minimum=1, maximum=MAX_WORKERS), scheduler)

    def started(self, plan: SurveyPlan) -> AbstractContextManager[Workers]:
        if self.scheduler:
            return cluster_workers(self.scheduler)
        return local_workers(min(self.local, plan.runs))


def survey(
    source: str | Path,
    output: str | Path | None = None,
    *,
    seeds: Seeds = DEFAULT_SEEDS,
    sweep: Sweep | None = None,
    steps: int = DEFAULT_STEPS,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
    **world_options: Any,
) -> Survey:
    """Classify a run for each seed and each valid combination of the values in `sweep`.

    The CSV table `output` gets a row for each run, and keeps those that it already has.
    `world_options` are `load_scenario`'s: size, density, topology, pattern and rules.
    """
    team = _Team.of(workers, scheduler)
    plan = make_plan(source, seeds, sweep or {}, steps, world_options)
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
        table.write_whole(ordered, results)
    return Survey(plan, path, results, resumed)


def _complete(
    plan: SurveyPlan,
    results: Results,
    team: _Team,
    journal: AbstractContextManager[Append | None],
    progress: Progress,
) -> None:
    """Add the missing runs to `results`, and to the journal as they finish."""
    missing = plan.runs - len(results)
    with team.started(plan) as workers, journal as append, held_signals() as signals:
        tasks = _tasks(plan, results, missing // (workers.size * _TASKS_PER_WORKER))
        for trial, by_seed in _finished(tasks, workers, lambda: bool(signals)):
            if append:
                append(trial, by_seed)
            results.update(((trial, seed), measured) for seed, measured in by_seed.items())
            progress(len(results), plan.runs)
    if signals:
        kept = "are in the table; repeat the command to go on" if append else "were finished"
        raise Interrupted(f"interrupted: {len(results):,} of {plan.runs:,} runs {kept}", signals[0])


def _tasks(plan: SurveyPlan, results: Results, fair_share: int) -> Iterator[_Task]:
    for trial in plan.trials.values():
        seeds = [seed for seed in plan.seeds if (trial, seed) not in results]
        affordable = _CELL_STEPS_PER_TASK // (trial.grid.cells * (trial.steps + 1))
        size = max(min(fair_share, affordable, _MOST_RUNS_PER_TASK), 1)
        for start in range(0, len(seeds), size):
            yield _Task(trial, seeds[start : start + size])


def _finished(
    tasks: Iterator[_Task], workers: Workers, stop: Callable[[], bool]
) -> Iterator[tuple[Trial, Mapping[int, Measured]]]:
    """Results in the order that they arrive, with a bounded number of tasks under way."""
    pending: dict[Future[list[Measured]], _Task] = {}
    try:
        while not stop():
            for task in islice(tasks, workers.size * _TASKS_PER_WORKER - len(pending)):
                pending[workers.submit(*task)] = task
            if not pending:
                return
            for future in wait(pending, _SIGNAL_POLL_SECONDS, FIRST_COMPLETED).done:
                trial, seeds = pending.pop(future)
                yield trial, dict(zip(seeds, future.result(), strict=True))
    except MemoryError:
        raise
    except Exception as error:
        if not stop():  # A signal to the whole process group ends the workers too.
            raise TaskFailed("a run failed") from error
