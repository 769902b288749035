"""Dependency graphs, laid out for SVG: a small one for each theorem, with its steps to the right.

A node's column is its longest distance from a root. The nodes form a tree in which each subtree
has a band of rows to itself. An edge outside the tree gets a thin band too, so none crosses a node.
"""

from dataclasses import dataclass, field
from graphlib import TopologicalSorter

from verify.report.entry import Entry
from verify.report.model import Paper, Report, Theorem

NODE_HEIGHT = 22
_ROW, _LANE, _GAP, _MARGIN = 28, 7, 36, 2
_CHARACTER, _PADDING = 7.25, 30  # for 12px monospace, and a sign


@dataclass(frozen=True)
class Node:
    entry: Entry
    label: str
    x: float
    y: float  # of its middle
    width: float


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    path: str
    repairs: bool  # The source replaces the target, and does not rest on it.


@dataclass
class Graph:
    theorem: Theorem | None
    nodes: list[Node] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    width: float = 0
    height: float = 0


def graphs(report: Report, paper: Paper) -> list[Graph]:
    """One for each theorem, and one for all other results that have steps or repair something."""
    found = [
        _Layout(report, paper, [theorem.standing or theorem.entry]).graph(theorem)
        for theorem in paper.theorems
    ]
    drawn = {node.entry for graph in found for node in graph.nodes}
    rest = [
        entry
        for entry in paper.entries
        if entry not in drawn and (report.steps(entry) or report.replaced_by(entry))
    ]
    roots = [entry for entry in rest if not set(report.users(entry)) & set(rest)]
    return [*found, _Layout(report, paper, roots, drawn).graph(None)] if roots else found


class _Layout:
    def __init__(
        self, report: Report, paper: Paper, roots: list[Entry], drawn: set[Entry] | None = None
    ) -> None:
        self.paper = paper
        # The steps of these are in another graph.
        self.closed = ({theorem.entry for theorem in report.theorems} | (drawn or set())) - {*roots}
        self.children: dict[Entry, list[Entry]] = {}
        pending = list(roots)
        for entry in pending:
            self.children[entry] = [] if entry in self.closed else report.steps(entry)
            pending += (step for step in dict.fromkeys(self.children[entry]) if step not in pending)
        self.repairs: set[tuple[Entry, Entry]] = set()
        for entry in pending:
            for slip in [] if entry in self.closed else report.replaced_by(entry):
                # An edge to a leaf cannot close a cycle.
                if slip is not entry and not self.children.setdefault(slip, []):
                    self.repairs.add((entry, slip))
                    self.children[entry].append(slip)
        self.column = dict.fromkeys(self.children, 0)
        for entry in reversed([*TopologicalSorter(self.children).static_order()]):
            for child in self.children[entry]:
                self.column[child] = max(self.column[child], self.column[entry] + 1)
        self.folded = {e for e in self.children if report.steps(e) and e in self.closed}
        self.y: dict[Entry, float] = {}
        self.lanes: dict[tuple[Entry, Entry], float] = {}
        self.bottom: float = _MARGIN

    def graph(self, theorem: Theorem | None) -> Graph:
        for root in [entry for entry, column in self.column.items() if column == 0]:
            self._place(root)
        labels = {e: self.paper.short(e.id) + " …" * (e in self.folded) for e in self.column}
        widths = [0] * (max(self.column.values()) + 1)
        for entry, column in self.column.items():
            widths[column] = max(widths[column], round(len(labels[entry]) * _CHARACTER + _PADDING))
        lefts = [_MARGIN + sum(widths[:column]) + _GAP * column for column in range(len(widths))]
        graph = Graph(theorem, width=lefts[-1] + widths[-1] + _MARGIN, height=self.bottom + _MARGIN)
        for entry in sorted(self.column, key=lambda entry: (self.column[entry], self.y[entry])):
            column, y = self.column[entry], self.y[entry]
            graph.nodes.append(Node(entry, labels[entry], lefts[column], y, widths[column]))
            for child in dict.fromkeys(self.children[entry]):
                start, end = lefts[column] + widths[column], lefts[self.column[child]]
                path = f"M{start} {y:g}"
                if (lane := self.lanes.get((entry, child))) is not None:
                    path += _curve(start, y, lane) + f"H{end - _GAP}"
                path += _curve(end - _GAP, y if lane is None else lane, self.y[child])
                graph.edges.append(Edge(entry.id, child.id, path, (entry, child) in self.repairs))
        return graph

    def _place(self, entry: Entry) -> float:
        top, rows = self.bottom, []
        for child in dict.fromkeys(self.children[entry]):
            if self.column[child] > self.column[entry] + 1:
                self.lanes[entry, child] = self.bottom + _LANE / 2
                self.bottom += _LANE
            elif child not in self.y:
                rows.append(self._place(child))
        self.bottom = max(self.bottom, top + _ROW)
        self.y[entry] = (rows[0] + rows[-1]) / 2 if rows else (top + self.bottom) / 2
        return self.y[entry]


def _curve(x: float, start: float, end: float) -> str:
    """Across one gap between columns."""
    middle = x + _GAP / 2
    return f"C{middle:g} {start:g} {middle:g} {end:g} {x + _GAP:g} {end:g}"
