"""Live progress on stderr: a bar in a terminal, and a line now and then in a log."""

import sys
import time
from collections import deque

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from bottune.experiments.present import strength
from bottune.experiments.present.wording import duration, number
from bottune.optimize.measure.statistics import Z
from bottune.optimize.runs.records import Generation
from bottune.optimize.study import Watcher

LOG_SECONDS = 10.0
BAR_SECONDS = 0.2
RECENT = 10  # generations pooled into the strength shown


class LiveProgress(Watcher):
    def __init__(self) -> None:
        self._bar: Progress | None = None
        self._name = ""
        self._recent: deque[list[strength.Point]] = deque(maxlen=RECENT)
        self._strength = ""

    def phase(self, name: str, done: int, total: int) -> None:
        self.close()
        self._name, self._done, self._first, self._total = name, done, done, total
        self._began = self._shown = time.monotonic()
        self._strength = ""
        if sys.stderr.isatty():
            text = TextColumn("{task.description}", markup=False)
            self._bar = Progress(BarColumn(10), text, console=Console(stderr=True), transient=True)
            self._row = self._bar.add_task(name, total=total, completed=done)
            self._bar.start()
            self._bar.console.show_cursor()  # a killed run could never bring it back
        else:
            print(f"{name}: {total - done:,} games to play", file=sys.stderr, flush=True)

    def games(self, count: int) -> None:
        if not self._name:
            return
        self._done += count
        now = time.monotonic()
        if now - self._shown < (BAR_SECONDS if self._bar else LOG_SECONDS):
            return
        self._shown = now
        rate = (self._done - self._first) / (now - self._began)
        line = (
            f"{self._name} {self._done:,}/{self._total:,}, {number(float(f'{rate:.3g}'))} games/s,"
            f" {duration(max(0, self._total - self._done) / rate)} left{self._strength}"
        )
        if self._bar:
            self._bar.update(self._row, completed=self._done, description=line)
        else:
            print(line, file=sys.stderr, flush=True)

    def generation(self, generation: Generation) -> None:
        points = strength.measured([generation])
        if self._recent and not self._recent[-1]:  # probes are far apart, so each stands alone
            self._recent.clear()
        self._recent.append(points)
        if points:
            now = strength.pooled([point for each in self._recent for point in each])
            self._strength = (
                f", strength {number(now.strength)} ± {number(float(f'{Z * now.error:.2g}'))}"
            )

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._name = None, ""
