"""The look that all of the report's figures share, and their way into the page."""

import base64
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from bottune.experiments.present.markup import tag

WIDTH = 9.0  # inches
LONGEST_LABEL = 36

STYLE: dict[Any, Any] = {
    "axes.edgecolor": "0.6",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "grid.color": "0.92",
    "legend.frameon": False,
    "svg.fonttype": "none",  # the browser sets the text, in whatever script it is
    "svg.hashsalt": "bottune",  # the same run gives the same page
    "text.parse_math": False,  # a name may well hold dollar signs
}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw the same way whatever the user's matplotlibrc says."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def wide_figure(height: float) -> Figure:
    return Figure((WIDTH, height), layout="constrained")


def short_numbers() -> FuncFormatter:
    """Tick labels such as 0.25, 300, 20k and 1.5M."""

    def label(value: float, _: object) -> str:
        for size, suffix in ((1e6, "M"), (1e3, "k")):
            if size <= abs(value) < 1000 * size:
                return f"{value / size:.10g}{suffix}"
        return f"{value:.10g}"

    return FuncFormatter(label)


def shortened(label: str, most: int = LONGEST_LABEL) -> str:
    """Long names keep both ends, since runs often differ only in the last digits."""
    return label if len(label) <= most else f"{label[: most // 2]}…{label[1 - most // 2 :]}"


def _coarsened(path: re.Match[bytes]) -> bytes:
    """Hundredths of a point are as fine as screens, and halve the page."""
    return re.sub(rb"(?<=\.\d\d)\d+|\n", b"", path[0])


def image(figure: Figure, description: str) -> Element:
    drawing = BytesIO()
    figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Type")))
    compact = re.sub(rb'<path d="[^"]*"', _coarsened, drawing.getvalue())
    element = tag("img", alt=description)
    element.set("src", f"data:image/svg+xml;base64,{base64.b64encode(compact).decode()}")
    return element
