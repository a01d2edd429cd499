"""A run's exports, its log and its report, as files for a browser."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from bottune.experiments.export.request import Request, write_export
from bottune.experiments.runs import start_weights
from bottune.optimize.runs.run import Run


@dataclass(frozen=True)
class Download:
    file: str
    purpose: str


DOWNLOADS = {
    "json": Download("weights.json", "the weight file"),
    "python": Download("params.py", "a dict to paste"),
    "cpp": Download("params.hpp", "a header of constants"),
    "env": Download("params.env", "shell variables"),
    "openbench": Download("openbench.txt", "names and values"),
    "bot": Download("bot.zip", "a bot to submit"),
    "optuna": Download("study.log", "a study for optuna-dashboard"),
    "report": Download("report.html", "this page, in one file"),
}


def download(run: Run, form: str) -> Response:
    """As with `export`, the start values stand in for tuned ones that lost to them."""
    name = DOWNLOADS[form].file
    weights = start_weights(run) if run.verdict == "worse" else run.weight_file
    with TemporaryDirectory() as scratch:
        file = Path(scratch, name)
        if form == "report":
            from bottune.experiments.present.report import write_report

            write_report([run], file)
        elif file.suffix == ".zip":
            folder = file.with_suffix("")
            write_export(form, Request(weights, run, folder, add=False))
            shutil.make_archive(str(folder), "zip", folder)
        else:
            write_export(form, Request(weights, run, file, add=False))
        headers = {"Content-Disposition": f'attachment; filename="{name}"'}
        return Response(file.read_bytes(), headers=headers, media_type="application/octet-stream")
