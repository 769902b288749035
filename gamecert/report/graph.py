"""Dependency graphs, laid out for SVG: a small one for each theorem, with its steps to the right.

A result's steps are drawn once. Wherever else it occurs it is *folded*, and so is a part of a
proof that would make its graph too wide; that part follows as a graph of its own.

A node's column is its longest distance from a root. The nodes form a tree in which each subtree
has a band of rows to itself. An edge outside the tree gets a thin band too, so none crosses a node.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter

from gamecert.report.entry import Entry
from gamecert.report.model import Report
from gamecert.report.paper_report import PaperReport, Theorem

NODE_HEIGHT = 22
MAX_WIDTH = 1050
_ROW, _LANE, _GAP, _MARGIN = 28, 7, 36, 2
_CHARACTER, _PADDING = 7.25, 30  # for 12px monospace, and a sign


@dataclass(frozen=True)
class Node:
    entry: Entry
    label: str
    x: float
    y: float  # of its middle
    width: float
    folded: bool
    unfolded: bool  # This is the one place where its steps are drawn.


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    path: str
    repairs: bool  # The source replaces the target, and does not rest on it.


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[Edge]
    width: float
    height: float


def graphs(report: Report, paper: PaperReport) -> list[tuple[Theorem | None, list[Graph]]]:
    """Those of each theorem, and then those of all other results that have steps or repair one."""
    elsewhere = {theorem.entry for theorem in report.theorems}
    found: list[tuple[Theorem | None, list[Graph]]] = []
    for theorem in paper.theorems:
        amended = [] if theorem.top in elsewhere else [theorem.top]
        found.append((theorem, list(_split(report, paper, [theorem.entry, *amended], elsewhere))))
    rest = [
        entry
        for entry in paper.entries
        if entry not in elsewhere and (report.steps(entry) or report.replaced_by(entry))
    ]
    roots = [entry for entry in rest if not set(report.users(entry)) & set(rest)]
    return [*found, (None, list(_split(report, paper, roots, elsewhere)))] if roots else found


def _split(
    report: Report, paper: PaperReport, roots: list[Entry], elsewhere: set[Entry]
) -> Iterator[Graph]:
    """Graphs that fit. What they draw in full is added to `elsewhere`."""
    later = []
    while (whole := _Layout(report, paper, roots, elsewhere - {*roots})).width > MAX_WIDTH:
        # Only a result on a longest chain can help; the one nearest its middle halves it.
        chain = [
            entry for entry in whole.longest_chain()[1:-1] if entry in whole.unfolded - {*roots}
        ]
        if not chain:
            break
        later.append(chain[len(chain) // 2])
        elsewhere.add(later[-1])
    elsewhere |= whole.expanded
    yield whole.graph()
    for entry in later:
        yield from _split(report, paper, [entry], elsewhere)


class _Layout:
    def __init__(self, report: Report, paper: PaperReport, roots: list[Entry], closed: set[Entry]):
        self.children: dict[Entry, list[Entry]] = {}
        pending = list(roots)
        for entry in pending:
            self.children[entry] = [] if entry in closed else [*dict.fromkeys(report.steps(entry))]
            pending += (step for step in self.children[entry] if step not in pending)
        self._drop_implied_edges()
        self.expanded = set(pending) - closed
        self.repairs: set[tuple[Entry, Entry]] = set()
        for entry in pending:
            for slip in [] if self._hides(report, entry) else report.replaced_by(entry):
                self.children.setdefault(slip, [])
                if slip not in self.children[entry] and not self._reaches(slip, entry):
                    self.repairs.add((entry, slip))
                    self.children[entry].append(slip)
        self.folded = {entry for entry in self.children if self._hides(report, entry)}
        self.unfolded = {entry for entry in self.expanded if report.steps(entry)}
        self.column = dict.fromkeys(self.children, 0)
        for entry in reversed([*TopologicalSorter(self.children).static_order()]):
            for child in self.children[entry]:
                self.column[child] = max(self.column[child], self.column[entry] + 1)
        self.labels = {e: paper.short(e.id) + " …" * (e in self.folded) for e in self.children}
        self.widths = [0] * (max(self.column.values()) + 1)
        for entry, column in self.column.items():
            width = round(len(self.labels[entry]) * _CHARACTER + _PADDING)
            self.widths[column] = max(self.widths[column], width)
        self.width = sum(self.widths) + _GAP * (len(self.widths) - 1) + 2 * _MARGIN
        self.y: dict[Entry, float] = {}
        self.lanes: dict[tuple[Entry, Entry], float] = {}
        self.bottom: float = _MARGIN

    def _hides(self, report: Report, entry: Entry) -> bool:
        return entry not in self.expanded and bool(report.steps(entry))

    def _reaches(self, start: Entry, goal: Entry) -> bool:
        found = [start]
        for entry in found:
            found += (child for child in self.children[entry] if child not in found)
        return goal in found

    def _drop_implied_edges(self) -> None:
        below: dict[Entry, set[Entry]] = {}
        for entry in TopologicalSorter(self.children).static_order():
            implied: set[Entry] = set().union(*(below[child] for child in self.children[entry]))
            below[entry] = implied | {*self.children[entry]}
            self.children[entry] = [child for child in self.children[entry] if child not in implied]

    def longest_chain(self) -> list[Entry]:
        chain = [max(self.column, key=self.column.__getitem__)]
        while column := self.column[chain[0]]:
            parents = (entry for entry, children in self.children.items() if chain[0] in children)
            chain.insert(0, next(entry for entry in parents if self.column[entry] == column - 1))
        return chain

    def graph(self) -> Graph:
        for root in [entry for entry, column in self.column.items() if column == 0]:
            self._place(root)
        lefts = [_MARGIN + sum(self.widths[:k]) + _GAP * k for k in range(len(self.widths))]
        nodes, edges = [], []
        for entry in sorted(self.column, key=lambda entry: (self.column[entry], self.y[entry])):
            x, y, width = lefts[self.column[entry]], self.y[entry], self.widths[self.column[entry]]
            marks = entry in self.folded, entry in self.unfolded
            nodes.append(Node(entry, self.labels[entry], x, y, width, *marks))
            for child in self.children[entry]:
                path, last_gap = f"M{x + width} {y:g}", lefts[self.column[child]] - _GAP
                if (lane := self.lanes.get((entry, child))) is not None:
                    path += _curve(x + width, y, lane) + f"H{last_gap}"
                path += _curve(last_gap, y if lane is None else lane, self.y[child])
                edges.append(Edge(entry.id, child.id, path, (entry, child) in self.repairs))
        return Graph(nodes, edges, self.width, self.bottom + _MARGIN)

    def _place(self, entry: Entry) -> float:
        top, rows = self.bottom, []
        for child in self.children[entry]:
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
