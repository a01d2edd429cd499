"""The report's sections, in the order of the questions that people ask."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element

from matplotlib.figure import Figure

from bottune.core.errors import InputError
from bottune.core.files import write_file
from bottune.core.parameters import Choice
from bottune.core.wording import assigned, counted, number, quoted
from bottune.experiments.present import summary
from bottune.experiments.present.markup import Content, page, tag
from bottune.experiments.present.report import results
from bottune.experiments.present.report.figures import house_style, image
from bottune.experiments.present.report.history import COLOURS, History, read_histories
from bottune.experiments.present.report.paths import PathFigure
from bottune.optimize.runs.run import Run

MOST_RUNS = len(COLOURS)
PICTURE_DPI = 130

PROBED = (
    "Tuning faced moving rivals, against which progress does not show. So each point is the answer"
    " so far against fixed ones, always on the same seeds, which tuning never used."
)
CANDIDATES = (
    "The curve is the mean of the candidates in their tuning games. They are deliberately"
    " scattered around the answer, so the answer itself usually does better."
)
MARKS = (
    "The dashed line (start values) and the diamond (tuned values) come from the verdict's fresh"
    " games."
)
PATHS = (
    "Values against games, between each parameter's bounds. The bold line is the answer so far."
    " The band reaches one search width to either side of the search's centre."
    " Those that moved most come first, but moving is not mattering: to learn which did, run "
)


def write_report(states: Sequence[Run], output: Path) -> None:
    """Write the page or, to a .png file, its strength plot alone."""
    if len(states) > MOST_RUNS:
        raise InputError(f"a report overlays at most {MOST_RUNS} runs; name fewer")
    runs = read_histories(states)
    with house_style():
        write_file(output, _picture(runs) if output.suffix.lower() == ".png" else _page(runs))


def _picture(runs: list[History]) -> bytes:
    groups = _by_unit(run for run in runs if run.points)
    if not groups:
        raise InputError("no strength has been measured yet; tune further, or write a .html page")
    if len(groups) > 1:
        raise InputError("these runs have different units; plot them apart, or write a .html page")
    picture = BytesIO()
    results.strength_figure(groups[0]).savefig(picture, format="png", dpi=PICTURE_DPI)
    return picture.getvalue()


def _page(runs: list[History]) -> str:
    titles = {summary.title(run.state) for run in runs}
    title = titles.pop() if len(titles) == 1 else f"{len(runs)} runs"
    sections = {
        "Result": _result(runs),
        "Strength": _strength(runs),
        "Opponents" if any(run.summary["opponents"] for run in runs) else "Scores": _verdicts(runs),
        "What changed": _pictures(runs),
        "Parameters": _parameters(runs),
        "Settings": _settings(runs),
    }
    filled = {heading: list(parts) for heading, parts in sections.items()}
    body = [tag("section", tag("h2", name), *parts) for name, parts in filled.items() if parts]
    style = Path(__file__).with_name("report.css").read_text()
    return page(f"{title}: bottune report", style, tag("main", tag("h1", title), *body))


def _by_unit(runs: Iterable[History]) -> list[list[History]]:
    """Runs that can share an axis."""
    groups = defaultdict(list)
    for run in runs:
        groups[run.unit, run.sign].append(run)
    return list(groups.values())


def _swatch(run: History) -> Element:
    return tag("span", class_="swatch", style=f"background: {run.colour}", title=run.label)


def _subheading(run: History, runs: Sequence[History]) -> Content:
    return tag("h3", _swatch(run), run.label) if len(runs) > 1 else None


def _figure(figure: Figure, description: str, *caption: str) -> Element:
    return tag("figure", image(figure, description), tag("figcaption", " ".join(caption)))


def _table(rows: Sequence[Sequence[Content]]) -> Element:
    head, *body = rows
    lines = [tag("tr", *(tag("td", cell) for cell in row)) for row in body]
    table = tag("table", tag("tr", *(tag("th", cell) for cell in head)), *lines)
    return tag("div", table, class_="scroll")


def _facts(pairs: Iterable[tuple[str, Content]]) -> Element:
    return tag("dl", *(part for key, value in pairs for part in (tag("dt", key), tag("dd", value))))


def _result(runs: list[History]) -> Iterator[Content]:
    for run in runs:
        yield _subheading(run, runs)
        where = ("Run", f"{run.state.folder}: {summary.title(run.state)}")
        yield _facts(
            (label, tag("strong", text, class_=run.summary["verdict"] or ""))
            if label == "Verdict"
            else (label, text)
            for label, text in (where, *summary.headlines(run.summary))
        )


def _strength(runs: list[History]) -> Iterator[Content]:
    for group in _by_unit(run for run in runs if run.points):
        figure = results.strength_figure(group)
        yield _subheading(group[0], runs) if len(group) == 1 else None
        yield _figure(figure, f"Strength in {group[0].unit}, against games", *_caption(group))
    for run in runs:
        if not run.points:
            why = "it has played too few games" if run.state.games else "it has played no games"
            why = "its games failed" if run.summary["failures"] else why
            yield tag("p", f"{run.label} has no measurement of strength: {why}.")


def _caption(runs: list[History]) -> Iterator[str]:
    for is_probed, text in ((True, PROBED), (False, CANDIDATES)):
        if labels := [run.label for run in runs if run.is_probed == is_probed]:
            yield text if len(labels) == len(runs) else f"{', '.join(labels)}: {text}"
    yield "Bands are 95% intervals."
    if any(map(results.has_verdict_marks, runs)):
        yield MARKS
    if any(run.state.legs[1:] for run in runs):
        yield "A dotted line marks where a further leg began."
    if any(run.yardstick != runs[0].yardstick for run in runs):
        yield "These runs differ in task or rivals, so compare their shapes, not their heights."
    elif runs[0].rivals:
        yield f"Fixed rivals: {', '.join(runs[0].rivals)}."


def _verdicts(runs: list[History]) -> Iterator[Content]:
    for group in _by_unit(run for run in runs if run.state.verdict):
        yield _subheading(group[0], runs) if len(group) == 1 else None
        if figure := results.opponents_figure(group):
            caption = "Tuned against start values in the same fresh games, with 95% intervals."
            yield _figure(figure, "Gain against each opponent", caption)
        for run in group:
            yield _subheading(run, group)
            yield _table(summary.opponent_rows(run.state))


def _pictures(runs: list[History]) -> Iterator[Content]:
    for run in runs:
        if drawn := results.game_figure(run):
            yield _subheading(run, runs)
            yield _figure(drawn[0], "Start and tuned values, in the game's terms", drawn[1])


def _parameters(runs: list[History]) -> Iterator[Content]:
    tuned_by = defaultdict(list)
    for run in runs:
        for name in summary.by_movement(run.state):
            tuned_by[name, isinstance(run.state.space[name], Choice)].append(run)
    figure = PathFigure()
    cards = [_card(figure, name, group, len(runs) > 1) for (name, _), group in tuned_by.items()]
    folder = quoted(runs[0].state.folder) if len(runs) == 1 else "RUN"
    yield tag("p", PATHS, tag("code", f"bottune ablate {folder}"), ".", class_="aside")
    yield tag("div", *cards, class_="cards")


def _card(figure: PathFigure, name: str, runs: list[History], overlaid: bool) -> Element:
    lines = []
    for run in runs:
        each = run.state.space[name]
        change = " → ".join(
            summary.value_text(each, v) for v in (each.start, run.state.params[name])
        )
        end = run.summary["at_bound"].get(name)
        warning = tag("mark", f"at its {end} bound") if end else None
        lines.append(tag("p", _swatch(run) if overlaid else None, change, warning))
    is_log = all(getattr(run.state.space[name], "log", False) for run in runs)
    heading = tag("h4", name, tag("small", "log scale") if is_log else None)
    played = [run for run in runs if run.state.latest]
    path = image(figure.draw(name, played), f"The path of {name}") if played else None
    return tag("article", heading, *lines, path)


def _settings(runs: list[History]) -> Iterator[Content]:
    for run in runs:
        state, settings = run.state, run.state.settings
        repeat = (
            tag("code", state.command) if state.command else "the same call to tune(), in Python"
        )
        begun = datetime.fromisoformat(state.facts.created)
        pairs: list[tuple[str, Content]] = [
            ("Repeat with", repeat),
            (
                "Begun",
                f"{begun:%Y-%m-%d %H:%M} UTC, by bottune {state.facts.bottune}",
            ),
            ("Seed", str(settings.seed)),
        ]
        if rivals := _tuning_rivals(state):
            pairs.append(("Tuned against", rivals))
        for leg in state.legs:
            chosen = assigned({key: number(value) for key, value in leg.settings.items()})
            span = f"Games {leg.first_games:,} to {leg.games:,}: " if state.legs[1:] else ""
            pairs.append(("Optimizer", f"{span}{settings.optimizer}, {chosen}"))
        versions = state.legs[-1].versions.items()
        pairs.append(("Versions", ", ".join(f"{name} {version}" for name, version in versions)))
        if frozen := {n: number(p.start) for n, p in state.space.items() if not p.tunable}:
            count = tag("summary", counted(len(frozen), "parameter"))
            pairs.append(("Frozen", tag("details", count, assigned(frozen))))
        yield _subheading(run, runs)
        yield _facts(pairs)


def _tuning_rivals(state: Run) -> str:
    if state.settings.duels:
        return "each other, in mirrored pairs"
    share = state.settings.self_play
    own = [f"its own earlier values ({share:.0%} of games)"] if share else []
    return ", ".join([*state.facts.opponents, *own])
