"""What a run spends outside its games, and whether time and memory a generation stay flat."""

import argparse
import resource
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from bottune.experiments.tasks import load_spec
from bottune.optimize.runs.records import Generation
from bottune.optimize.study import Session, Watcher
from bottune.optimize.workers.threads import Threads


class Meter(Watcher):
    def __init__(self) -> None:
        self.rows: list[tuple[float, float, float]] = []
        self._last = time.perf_counter()

    def generation(self, generation: Generation) -> None:
        now = time.perf_counter()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        self.rows.append((now - self._last, generation.playing_seconds, peak))
        self._last = now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("--optimizer", help="by default the preset's")
    parser.add_argument("--times", type=float, default=1, help="the preset's budget, times this")
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    subject = load_spec(args.game)
    task = subject.make_task(subject.search_space(None, {}, ()))
    settings = subject.settings(args.optimizer, {}, {"verdict_games": 0})
    settings = replace(settings, games=round(settings.games * args.times))
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Threads(args.workers)) as workers,
        Session(task, settings) as session,
    ):
        session.begin(Path(folder), subject.identity)
        meter = Meter()
        session.play(workers, meter)
    seconds, playing, peak = np.array(meter.rows).T
    tenth = max(1, len(seconds) // 10)
    early, late = slice(tenth, 2 * tenth), slice(-tenth, None)
    outside = 1000 * (seconds - playing)
    print(
        f"{args.game}, {settings.optimizer}, {settings.games:,} games in {seconds.sum():.0f} s:"
        f" {playing.sum() / seconds.sum():.1%} playing. Second against last tenth:"
        f" {np.median(outside[early]):.1f} and {np.median(outside[late]):.1f} ms a generation"
        f" outside games, {np.median(seconds[early]):.3f} and {np.median(seconds[late]):.3f} s"
        f" in all, peak {peak[early][-1]:.0f} and {peak[-1]:.0f} MB."
    )


if __name__ == "__main__":
    main()
