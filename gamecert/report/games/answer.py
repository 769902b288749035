"""One answer, rendered as JSON, as text, as a page or as LaTeX."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from math import inf
from typing import Any, NamedTuple

from gamecert.core.tabular import html_table, latex_table, latex_text
from gamecert.report.block import Block
from gamecert.report.wording import SHOWN, table_lines


class Room(NamedTuple):
    """How much a medium shows: the rows of a table, the players in it, and a line's characters."""

    rows: int
    players: int
    width: float


TERMINAL = Room(SHOWN, SHOWN, 100)


class Section(NamedTuple):
    """The answer to one question. The kernel has accepted the certificate, if there is one."""

    keys: dict[str, Any]
    blocks: Callable[[Room], Sequence[Block]]
    certificate: dict[str, Any] | None = None


@dataclass(frozen=True, repr=False)
class Answer:
    """A page lists as many as `limit` rows of each table."""

    sections: Sequence[Section]
    limit: int

    @property
    def data(self) -> dict[str, Any]:
        """What `--json` prints, with exact numbers as fractions."""
        return {key: value for section in self.sections for key, value in section.keys.items()}

    @property
    def certificate(self) -> dict[str, Any] | None:
        """One certificate for all the sections that have one."""
        parts = [section.certificate for section in self.sections if section.certificate]
        if len(parts) < 2:
            return next(iter(parts), None)
        return {
            "format": max(part["format"] for part in parts),
            "statement": {"kind": "all", "parts": [part["statement"] for part in parts]},
            "proof": [part["proof"] for part in parts],
        }

    def html(self, title: str, picture: str = "", caption: str = "") -> str:
        """A self-contained page. `picture` must come from `plotting.svg`."""
        from gamecert.report.page import render

        title = title.encode(errors="replace").decode()  # A file's name need not be valid text.
        blocks = self._blocks(self._page)
        return render("answer.html", name=title, answer=blocks, picture=picture, caption=caption)

    def to_latex(self) -> str:
        """Paragraphs and tables to `\\input`."""
        parts = []
        for block in self._blocks(self._page):
            parts.append(rf"\medskip\noindent\textbf{{{latex_text(block.heading)}}}")
            parts += [latex_table(block.rows).rstrip()] if block.rows else []
            parts += map(latex_text, block.notes)
        return "\n\n".join(parts) + "\n"

    def _repr_html_(self) -> str:
        parts = []
        for block in self._blocks(TERMINAL._replace(width=inf)):
            parts += [f"<h4>{escape(block.heading)}</h4>", html_table(block.rows)]
            parts += (f"<p>{escape(note)}</p>" for note in block.notes)
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'

    def __str__(self) -> str:
        lines = []
        for block in self._blocks(TERMINAL):
            notes = (f"  {note}" for note in block.notes)
            lines += ["", block.heading, *table_lines(block.rows), *notes]
        return "\n".join(lines[1:])

    @property
    def _page(self) -> Room:
        return Room(max(self.limit, SHOWN), 200, inf)

    def _blocks(self, room: Room) -> list[Block]:
        return [block for section in self.sections for block in section.blocks(room)]
