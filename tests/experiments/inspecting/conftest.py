import html
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from bottune.optimize import Choice, Integer, Real, Space, tune

FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--enable-logging=stderr"),
)


@pytest.fixture
def toy(bottune):
    """Tune a toy from Python into runs/NAME. `greed` is best at 0.8, and `reach` at its bound."""

    def play(params, seeds):
        return params["reach"] / 2 - 4 * (params["greed"] - 0.8) ** 2 + seeds % 7 / 70

    def make(name="toy", function=play, space=None, **options):
        space = space or Space(
            greed=Real(0.2, 0, 1),
            reach=Integer(8, 1, 9),
            haste=Real(1, 0.01, 100, log=True),
            style=Choice("calm", ["calm", "wild"]),
            fixed=Real(5, 0, 9, frozen=True),
        )
        usual = {"games": 2000, "settings": {"generations": 40, "population": 10}}
        return tune(function, space, run=f"runs/{name}", **usual | options)

    return make


@pytest.fixture
def browse(tmp_path):
    """Open a page in Chromium. Gives its DOM and its console, where a blocked request shows too."""
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []

    def visit(page):
        profile = f"--user-data-dir={tmp_path / 'profile'}"
        command = [chromium, *FLAGS, *as_root, profile, "--dump-dom", Path(page).resolve().as_uri()]
        done = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
        console = re.findall(r':CONSOLE[^]]*\] "(.*)", source:', done.stderr)
        return html.unescape(done.stdout), console

    return visit
