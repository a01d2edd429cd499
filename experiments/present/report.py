"""The offline page that `bottune report` writes."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

from markupsafe import Markup

from bottune.core.errors import InputError
from bottune.core.files import write_file
from bottune.experiments.present.charts import Chart
from bottune.experiments.present.drawing import Painter, house_style
from bottune.experiments.present.history import read_histories
from bottune.experiments.present.templating import environment
from bottune.experiments.present.view import RunsView
from bottune.optimize.runs.run import Run

PICTURE_DPI = 120
SIGNATURE = {"Software": "bottune"}  # lets a later picture replace this one
MOST_ON_ONE_PAGE = 200  # parameters
PAGE = 48  # of more than that


def write_report(runs: Sequence[Run], output: Path, page: int = 1) -> None:
    """Write the page or, to a .png file, its strength plot alone."""
    names = [run.folder.resolve().name for run in runs if run.folder]
    labels = names if len(set(names)) == len(names) else [str(run.folder) for run in runs]
    view = RunsView(read_histories(runs, labels))
    with house_style():
        write_file(output, _picture(view) if output.suffix.lower() == ".png" else _page(view, page))


def _picture(view: RunsView) -> bytes:
    charts = [chart for _, chart, _ in view.strength()]
    if not charts:
        raise InputError("no strength has been measured yet; tune further, or write a .html page")
    if len(charts) > 1:
        raise InputError("these runs have different units; plot them apart, or write a .html page")
    picture = BytesIO()
    Painter().figure(charts[0]).savefig(picture, format="png", dpi=PICTURE_DPI, metadata=SIGNATURE)
    return picture.getvalue()


def _page(view: RunsView, number: int) -> str:
    painter, templates = Painter(), environment()

    def plot(chart: Chart) -> Markup:
        image = Markup('<img alt="{}" src="{}">').format(chart.description, painter.address(chart))
        return image if chart.small else Markup('<div class="scroll">{}</div>').format(image)

    templates.globals["plot"] = plot
    page = view.parameters(1, MOST_ON_ONE_PAGE)
    page = view.parameters(number, PAGE) if page.count > 1 else page
    return templates.get_template("report.html").render(view=view, page=page)
