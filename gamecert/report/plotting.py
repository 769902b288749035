"""The one matplotlib set-up. It leaves pyplot and the user's own settings alone.

    with new_figure() as (figure, (axes,)):
        axes.plot(x, y, label=name, **line_style(0))
        legend(axes)
    save(figure, path)

No text is read as mathtext or TeX, so write α and 10⁶ as they are. The same figure always gives
the same bytes. Matplotlib is imported on first use.
"""

import io
import logging
import math
import re
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gamecert.core.errors import InputError
from gamecert.core.files import write_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's colours, without the two that vanish on a white or on a dark page."""

DASHES = ("solid", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.2)), (0, (9, 2)))
MARKERS = ("o", "s", "^", "D", "v", "P", "X")

INK = "#1a1a1b"
"""The colour of text and axes. Whatever is drawn in it follows the page's text colour in `svg`."""

_METADATA: dict[str, dict[str, None]] = {
    "png": {"Software": None},
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": dict.fromkeys(("Creator", "Producer", "CreationDate")),
}

_STYLE: dict[str, Any] = {
    "axes.edgecolor": INK,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": "medium",
    "font.size": 10,
    "grid.alpha": 0.15,
    "grid.color": INK,
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "pdf.fonttype": 42,  # Journals refuse Type 3 fonts.
    "savefig.dpi": 160,
    "svg.fonttype": "none",
    "svg.hashsalt": "gamecert",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": INK,
    "ytick.color": INK,
}

_PHONE = 4.2  # inches: at 360 px, a label of 10 pt is then 12 px
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@contextmanager
def new_figure(
    rows: int = 1, columns: int = 1, size: tuple[float, float] = (6.4, 4.0), **options: Any
) -> Iterator[tuple["Figure", list["Axes"]]]:
    """A figure of `size` inches and its axes, row by row. Draw inside the `with` block.

    `options`, such as `sharex`, go to `Figure.subplots`.
    """
    with _styled():
        from matplotlib.figure import Figure

        figure = Figure(figsize=size, layout="constrained")
        yield figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def line_style(index: int, *, marker: bool = False) -> dict[str, Any]:
    """Keywords for the index-th line of a plot. Colour is never all that tells two apart."""
    style = {"color": PALETTE[index % len(PALETTE)], "linestyle": DASHES[index % len(DASHES)]}
    return style | {"marker": MARKERS[index % len(MARKERS)], "markersize": 4.5} if marker else style


def legend(axes: "Axes", **options: Any) -> None:
    """A legend of the labelled lines. Matplotlib's own drops a name that starts with `_`."""
    lines = [line for line in axes.lines if not re.fullmatch(r"_child\d+", str(line.get_label()))]
    box = axes.legend(lines, ["label"] * len(lines), handlelength=3, **options)
    for text, line in zip(box.get_texts(), lines, strict=True):
        text.set_text(str(line.get_label()))


def picture_format(path: Path) -> str:
    """The format that a file name asks for. Call it before long work, to refuse a name early."""
    kind = path.suffix.lower().removeprefix(".")
    if kind not in _METADATA:
        raise InputError(f"{path}: a picture's name must end in .png, .svg or .pdf")
    return kind


def save(figure: "Figure", path: Path | str) -> None:
    """Write a PNG, SVG or PDF file, by the suffix, in one step."""
    write_file(Path(path), _render(figure, picture_format(Path(path))))


def svg(figure: "Figure", description: str = "") -> str:
    """An `<svg>` element for a light or a dark page; `description` is for screen readers."""
    text = _render(figure, "svg", transparent=True).decode()
    # Inline, the style sheet would apply to the whole page and the group names would collide.
    text = re.sub(r"<style.*?</style>", "", text[text.index("<svg") :], flags=re.DOTALL)
    text = re.sub(r'<g id="[^"]*"', "<g", text)
    text = re.sub(r"<[^>]*>", lambda tag: tag[0].replace(INK, "currentColor"), text)
    label = f' aria-label="{escape(description)}"' if description else ""
    root = f'<svg role="img"{label} stroke-linejoin="round" style="max-width: 100%; height: auto"'
    return text.replace("<svg", root, 1).replace("'DejaVu Sans'\"", "'DejaVu Sans', sans-serif\"")


def responsive_svg(figure: "Figure", description: str = "") -> str:
    """Two `<svg>` elements, of which style.css shows one. This redraws the figure for a phone:
    scaled down to fit, its labels could not be read."""
    wide = svg(figure, description).replace("<svg", '<svg class="for-desktop"', 1)
    _narrow(figure)
    return wide + svg(figure, description).replace("<svg", '<svg class="for-phone"', 1)


def _narrow(figure: "Figure") -> None:
    """Stack the axes in one column, wrap their titles, and put each legend below its axes."""
    from matplotlib.text import Text

    panels = [axes for axes in figure.axes if axes.get_subplotspec() is not None]
    places = list(dict.fromkeys(axes.get_subplotspec() for axes in panels))  # Twins share one.
    grid = figure.add_gridspec(max(len(places), 1), 1)
    height = 0.0
    for axes in panels:
        axes.set_subplotspec(grid[places.index(axes.get_subplotspec())])
        axes.tick_params(labelleft=axes.yaxis.get_ticks_position() != "right", labelbottom=True)
        with _styled():
            axes.set_title(textwrap.fill(axes.get_title("left"), 38), loc="left")
        for label in (axes.xaxis.label, axes.yaxis.label):
            label.set_text(textwrap.fill(label.get_text(), 38))
        if box := axes.get_legend():
            box.set_loc("upper left")
            box.set_bbox_to_anchor((-0.05, -0.25))
            height += 0.22 * len(box.get_texts())
    figure.set_size_inches(_PHONE, height + 3.1 * max(len(places), 1))
    for text in figure.findobj(Text):
        text.set_fontsize(max(float(text.get_fontsize()), 9))
    figure.set_layout_engine("constrained")
    with _styled():
        figure.draw_without_rendering()  # The new layout needs one more pass.


@contextmanager
def _styled() -> Iterator[None]:
    # With no writable home, matplotlib logs that it uses a temporary folder.
    log = logging.getLogger("matplotlib")
    level = log.level
    log.setLevel(logging.ERROR)
    try:
        import matplotlib.style

        with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from")
            warnings.filterwarnings("ignore", "Matplotlib currently does not support")
            yield
    finally:
        log.setLevel(level)


def _render(figure: "Figure", kind: str, *, transparent: bool = False) -> bytes:
    content = io.BytesIO()
    with _styled():
        from matplotlib.text import Text

        _plain_log_ticks(figure)
        for text in figure.findobj(Text):
            # A control character would make the SVG ill-formed.
            text.set_text(
                re.sub(r"[\x00-\x09\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text.get_text())
            )
        # The layout is iterative: run again, it would move the axes a little.
        if figure.get_constrained_layout():
            figure.draw_without_rendering()
            figure.set_layout_engine("none")
        figure.savefig(content, format=kind, metadata=_METADATA[kind], transparent=transparent)
    return content.getvalue()


def _plain_log_ticks(figure: "Figure") -> None:
    """Matplotlib labels logarithmic axes in mathtext, which is switched off here."""
    from matplotlib.ticker import FuncFormatter, LogFormatter, LogFormatterMathtext

    for axes in figure.axes:
        for axis in (axes.xaxis, axes.yaxis):
            if isinstance(axis.get_major_formatter(), LogFormatterMathtext):
                axis.set_major_formatter(FuncFormatter(lambda value, _: _power_of_ten(value)))
            if isinstance(axis.get_minor_formatter(), LogFormatterMathtext):
                axis.set_minor_formatter(LogFormatter(labelOnlyBase=False))


def _power_of_ten(value: float) -> str:
    exponent = round(math.log10(abs(value))) if value else 0
    if abs(exponent) <= 2 or not math.isclose(abs(value), 10.0**exponent):
        return f"{value:g}".replace("-", "−")
    return ("−" if value < 0 else "") + "10" + str(exponent).translate(_SUPERSCRIPTS)
