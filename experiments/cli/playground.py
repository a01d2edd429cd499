"""The workers and progress display for a command that plays many games."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from bottune.core.errors import InputError
from bottune.experiments.present.progress import LiveProgress
from bottune.optimize import Task
from bottune.optimize.workers.evaluator import Evaluator
from bottune.optimize.workers.threads import Threads, Workers, cores


def open_workers(task: Task, count: int | None, cluster: str | None) -> Workers:
    if cluster is None:
        return Threads(cores() if count is None else count)
    if count is not None:
        raise InputError("a cluster brings its own workers; leave out --workers")
    from bottune.optimize.workers.cluster import Cluster

    return Cluster(cluster, task)


@contextmanager
def evaluating(
    task: Task, count: int | None, cluster: str | None, phase: str, games: int
) -> Iterator[Evaluator]:
    """An evaluator for a prepared task, which shows its way through `games` games."""
    with closing(open_workers(task, count, cluster)) as workers, closing(LiveProgress()) as shown:
        task.prepare()
        shown.phase(phase, 0, games)
        yield Evaluator(task, workers, shown.games)
