"""findings.tex: the findings as a short note for the authors."""

from collections.abc import Iterator

from gamecert.report import summary
from gamecert.report.account import account
from gamecert.report.entry import Entry
from gamecert.report.latex import latex
from gamecert.report.model import Report
from gamecert.report.paper_report import Fault, PaperReport

_PREAMBLE = r"""% Written by `gamecert all --latex`, which never replaces your edits.
\documentclass[10pt]{article}
\usepackage{amsmath,amssymb}
\usepackage[margin=2.4cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.45em}
\sloppy
\begin{document}"""
_METHOD = (
    "“By certificate” means that a small program replayed the proof in exact arithmetic. The "
    "report that comes with this note has each statement as it was checked, and its certificate."
)
_SHORT = ("Printed", "Statement", "Corrected", "Counterexample", "Repair", "Unexpected")


def report_latex(report: Report) -> str:
    """Each paper starts a page, so that its authors can be sent their own part."""
    notes = ("\n\n".join(filter(None, _note(report, p))) for p in report.papers if not p.cited)
    return f"{_PREAMBLE}\n\n" + "\n\n\\clearpage\n\n".join(notes) + "\n\n\\end{document}\n"


def _note(report: Report, paper: PaperReport) -> Iterator[str]:
    title = f"Notes on {paper.citation}" if paper.citation else report.title
    yield rf"\section*{{{latex(title)}}}"
    yield latex(f"{summary.edition(paper)} {summary.scope(report)}")
    if not report.passed:
        yield r"\textbf{This run failed. Read its report before you send this note.}"
    fates: dict[str, list[str]] = {}
    for theorem in paper.theorems:
        fates.setdefault(theorem.label, []).append(theorem.name)
    yield latex(" ".join(f"{summary.listed(names)}: {fate}." for fate, names in fates.items()))
    if not paper.findings:
        yield "We found no fault."
    for number, fault in enumerate(paper.of_severity("proof", "constant"), 1):
        label = f" ({summary.SEVERITY[fault.severity]})" * bool(paper.key)
        yield rf"\subsection*{{{number}. {latex(fault.title + label)}}}"
        for entry in fault.entries:
            rows = (
                rf"\emph{{{key}.}} {latex(' '.join(texts))}"
                for key, texts in account(report, entry)
            )
            yield rf"\textbf{{{latex(entry.name)}}}\\*" + "\n" + "\\\\\n".join(rows)
    if slips := paper.of_severity("slip"):
        yield r"\subsection*{Slips that a reader would mend in passing}"
        items = (_item(report, fault) for fault in slips)
        yield "\n".join([r"\begin{enumerate}\small", *items, r"\end{enumerate}"])
    yield r"\subsection*{How this was checked}"
    yield latex(f"{paper.declared.provenance if paper.declared else ''} {_METHOD}")


def _item(report: Report, fault: Fault) -> str:
    def brief(entry: Entry) -> Iterator[str]:
        for key, texts in account(report, entry):
            if key in _SHORT:
                yield rf"\emph{{{key}:}} {latex(texts[0])}"

    lead = rf"\item \textbf{{{latex(fault.place)}.}} {latex(fault.title)}."
    return " ".join([lead, *(text for entry in fault.entries for text in brief(entry))])
