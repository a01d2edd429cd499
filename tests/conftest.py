import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from bottune.experiments.cli import run

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@dataclass
class Reply:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def bottune(tmp_path, monkeypatch, capsys):
    """Run a command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        return Reply(code, *capsys.readouterr())

    return call


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as driver:
        flags = ["--disable-gpu", "--disable-quic"]
        yield driver.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def new_tab(chromium):
    """Tabs of one browser window. If a strict one writes to its console, the test fails."""
    window, strict_tabs = chromium.new_context(), []
    window.set_default_timeout(200_000)  # a page may have to compile a game

    def open_tab(strict=True):
        tab = window.new_page()
        tab.console = []
        tab.on("console", lambda message: tab.console.append(message.text))
        tab.on("pageerror", lambda error: tab.console.append(str(error)))
        strict_tabs.extend([tab] * strict)
        return tab

    yield open_tab
    window.close()
    assert [line for tab in strict_tabs for line in tab.console] == []


@pytest.fixture
def served(bottune):
    """The address of a `bottune serve` in the test's folder. It must stop without a traceback."""
    command = [sys.executable, "-m", "bottune", "serve", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as app:
        try:
            yield app.stdout.readline().strip()
        finally:
            app.terminate()
        assert "Traceback" not in (errors := app.stderr.read()), errors
