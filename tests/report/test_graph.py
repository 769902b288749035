import re
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from gamecert.audit.claim import Heading
from gamecert.audit.result import Finding, Result
from gamecert.report.graph import MAX_WIDTH, NODE_HEIGHT, graphs
from gamecert.report.model import Report


@st.composite
def reports(draw):
    """Claims whose steps come before them, and whose repairs may be any claim."""
    size = draw(st.integers(1, 30))
    ids = [f"p.thm{i}" if draw(st.integers(0, 6)) == 0 else f"p.a-step-{i}" for i in range(size)]
    results = []
    for i, id in enumerate(ids):
        steps = draw(st.lists(st.sampled_from(ids[max(0, i - 4) : i]), max_size=3)) if i else []
        repair = draw(st.none() | st.none() | st.sampled_from(ids))
        verdict = "refuted" if repair else "holds"
        heading = Heading(id, id, "", (), "", verdict, tuple(steps), (), repair)
        results.append(Result(heading, verdict, "certificate", (), "", Finding(verdict)))
    return Report(results)


def assert_faithful_and_legible(report, paper):
    drawn = [graph for _, group in graphs(report, paper) for graph in group]
    unfolded = [node.entry.id for graph in drawn for node in graph.nodes if node.unfolded]
    assert sorted(unfolded) == sorted(e.id for e in paper.entries if report.steps(e))
    steps = {id: set() for id in report.entries}
    for graph in drawn:
        assert graph.width <= MAX_WIDTH
        for a, b in combinations(graph.nodes, 2):
            assert a.x != b.x or abs(a.y - b.y) > NODE_HEIGHT
        for edge in graph.edges:
            if edge.repairs:
                assert report.entries[edge.target].heading.repair == edge.source
            else:
                assert edge.target in report.entries[edge.source].heading.depends_on
                steps[edge.source].add(edge.target)
            for left, y, right in re.findall(r"([\d.]+) ([\d.]+)H([\d.]+)", edge.path):
                passed = (node for node in graph.nodes if float(left) <= node.x < float(right))
                assert all(abs(node.y - float(y)) > NODE_HEIGHT / 2 for node in passed)
    for entry in paper.entries:
        reached = list(steps[entry.id])
        for id in reached:
            reached += steps[id] - set(reached)
        assert set(reached) == {step.id for step in report.steps_under(entry)}


@given(reports())
def test_any_claims_are_drawn_whole_with_nothing_in_the_way(report):
    assert_faithful_and_legible(report, report.papers[0])


def test_so_are_the_papers(declared):
    for paper in declared.papers:
        assert_faithful_and_legible(declared, paper)
