"""The cost of a Dask task, and from it how many workers a Halite run can keep busy. Linux only."""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks.loopback import LoopbackCluster
from bottune.experiments.tasks import load_spec
from bottune.optimize import Matches, Results, Task
from bottune.optimize.runs.records import Identity
from bottune.optimize.search.leg import Search
from bottune.optimize.settings import Settings
from bottune.optimize.study import Session, Watcher
from bottune.optimize.workers.cluster import Cluster
from bottune.optimize.workers.threads import Threads, Workers

BUSY = 0.8


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Timed(Threads):
    """One local worker that adds up its games' CPU time."""

    seconds = 0.0

    def play(self, task: Task, batches: Sequence[Matches]) -> Iterator[Results]:
        began = time.thread_time()
        results = list(super().play(task, batches))
        self.seconds += time.thread_time() - began
        return iter(results)


def run(task: Task, settings: Settings, workers: Workers) -> bytes:
    with Session(task, settings) as session:
        state = session.begin(None, Identity(task.name)).play(workers, Watcher())
    return task.space.pack(state.params).tobytes()


def cost_of_a_task(task: Task, dask: LoopbackCluster, cluster: Cluster, count: int) -> list[float]:
    """CPU seconds in the client, the scheduler and the workers. Each task has one Halite game."""
    zero = np.zeros(1, np.int64)
    game = Matches(np.tile(task.space.pack({}), (2, 1)), zero, zero, zero, zero + 1)
    pids = [os.getpid(), dask.scheduler.pid, *(worker.pid for worker in dask.workers)]
    before = np.array(list(map(cpu_seconds, pids)))
    for _ in range(count // 50):
        cluster._seconds_a_game = None  # or it would bundle them
        list(cluster.play(task, [game] * 50))
    client, scheduler, *workers = (np.array(list(map(cpu_seconds, pids))) - before) / count
    return [client, scheduler, sum(workers)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="of the runs that are compared")
    parser.add_argument("--tasks", type=int, default=1000)
    arguments = parser.parse_args()
    subject = load_spec("halite")
    task = subject.make_task(subject.space)
    short = subject.settings(None, {}, {"games": arguments.games, "verdict_games": 0})
    alone = Timed(1)
    local = run(task, short, alone)
    game = alone.seconds / arguments.games
    with tempfile.TemporaryDirectory() as folder, closing(LoopbackCluster(Path(folder))) as dask:
        dask.grow_to(2)
        with closing(Cluster(dask.address, task)) as cluster:
            same = run(task, short, cluster) == local
            client, scheduler, worker = cost_of_a_task(task, dask, cluster, arguments.tasks)
    print(f"Weights equal a local run's, bit for bit: {same}")
    print(f"A Halite game: {1000 * game:.1f} ms")
    print(
        f"A task: {1000 * client:.1f} ms in the client, {1000 * scheduler:.1f} ms in the scheduler,"
        f" {1000 * worker:.1f} ms in a worker with its game"
    )
    # A generation on W workers takes work / W + (worker - game) + W * (client + scheduler),
    # if sending and playing never overlap.
    preset = subject.settings(None, {}, {}).checked(task)
    for games in (preset.games, 10 * preset.games, 100 * preset.games):
        settings = subject.settings(None, {}, {"games": games}).checked(task)
        generations = Search(task, settings, 0, 0, 0, task.space.pack({})).optimizer.generations
        work = game * games / generations
        workers = max(np.roots([client + scheduler, worker - game, work * (1 - 1 / BUSY)]))
        print(
            f"A run of {games:,} games has {work:.1f} s of games a generation,"
            f" and keeps {workers:.0f} workers {BUSY:.0%} busy"
        )


if __name__ == "__main__":
    main()
