"""Today's code plays, opens and resumes as commit 73d7d36 did."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from bottune.optimize import InputError, load_run
from bottune.optimize.settings import _processor as processor
from tests.released import pins

HERE = Path(__file__).parent
RUNS = json.loads((HERE / "runs.json").read_text())
# Virtual machines give one name to CPUs that numpy and BLAS round differently on.
CPU = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
RESUMED = json.loads((HERE / "resumed_with_avx2.json").read_text())
if "avx512f" in CPU:
    RESUMED = {name: run["fingerprint"] for name, run in RUNS.items()}
GAMES = json.loads((HERE / "games.json").read_text())


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with tarfile.open(HERE / "runs.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


def bring(samples, stage, name):
    """Copy a sample and its project here. Says whether this machine is like the one it knew."""
    shutil.copytree(HERE / "project", ".", dirs_exist_ok=True)
    shutil.copytree(samples / stage / name, f"{stage}/{name}")
    with closing(sqlite3.connect(f"{stage}/{name}/run.sqlite")) as run, run:
        then = json.loads(run.execute("SELECT versions FROM legs").fetchone()[0])
        libraries = then.keys() & {"numpy", "numba", "optuna"}
        now = then | {"CPU": processor()} | {library: version(library) for library in libraries}
        run.execute("UPDATE legs SET versions = ?", [json.dumps(now)])
        # The project was in /tmp/project, which may hold anything by now.
        run.execute("UPDATE facts SET json = replace(json, '/tmp/project', '/no/such/folder')")
    return now == then


def holds(found, pinned):
    """Whether `found` is `compiled_for`, apart from keys that were added since."""
    if isinstance(pinned, dict):
        return all(key in found and holds(found[key], pinned[key]) for key in pinned)
    if isinstance(pinned, list):
        return len(found) == len(pinned) and all(map(holds, found, pinned))
    return found == (pytest.approx(pinned, rel=1e-3) if isinstance(pinned, float) else pinned)


@pytest.mark.parametrize("line", GAMES)
def test_seeds_play_out_as_they_did(line, bottune):
    shutil.copytree(HERE / "weights", "weights")
    found = bottune("eval", *line.split(), "--seed", 5, "--workers", 1, "--json").json
    score, interval, win_rate = GAMES[line]
    assert (found["score"], found["win_rate"]) == (score, win_rate)
    assert holds(found["score_ci"], interval)


@pytest.mark.parametrize("name", RUNS)
def test_a_finished_run_opens_whole(name, samples, bottune):
    bring(samples, "finished", name)
    shown = bottune("show", f"finished/{name}", "--json").json
    assert pins.run_fingerprint(f"finished/{name}") == RUNS[name]["fingerprint"]
    assert [key for key, was in RUNS[name]["show"].items() if not holds(shown[key], was)] == []


@pytest.mark.parametrize("name", RUNS)
def test_a_paused_run_resumes_bit_for_bit(name, samples, bottune):
    same_machine, folder = bring(samples, "paused", name), f"paused/{name}"
    if name in pins.PYTHON_RUNS:
        try:
            refusal = pins.tune_from_python(name.removeprefix("python-"), folder) and ""
        except InputError as error:
            refusal = str(error)
    else:
        reply = bottune("resume", folder, "--workers", 2)
        refusal = reply.err if reply.code else ""
    # Another CPU or numpy may round an optimizer's last bits differently, which replay must notice.
    if refusal and not (same_machine and RESUMED[name]):
        assert "no longer proposes the stored candidates" in refusal
        return
    assert not refusal
    run, was = load_run(folder), RUNS[name]["show"]
    assert (run.status, run.games) == ("finished", was["games"])
    assert run.space.pack(run.params) == pytest.approx(run.space.pack(was["params"]), rel=1e-6)
    if same_machine:
        assert pins.run_fingerprint(folder) == RESUMED[name]
        assert (run.verdict, run.gain) == (was["verdict"], was["gain"])
