"""index.html: the whole report as one page."""

import json

from gamecert.report import summary
from gamecert.report.account import account
from gamecert.report.entry import EVIDENCE, Entry, Status
from gamecert.report.exhibit import Gallery
from gamecert.report.folder import KERNEL
from gamecert.report.formal import REAL_KINDS, as_text
from gamecert.report.graph import NODE_HEIGHT, graphs
from gamecert.report.model import Report
from gamecert.report.page import render
from gamecert.report.typeset import plain
from gamecert.report.witness import counterexample_prose, point_text
from gamecert.report.wording import counted, number_text

_FORMAL_LIMIT = 3000
_SHORT_PROOF = 3000  # bytes of certificate; `claim ID --proof` prints a longer one


def report_html(report: Report, gallery: Gallery) -> str:
    return render(
        "index.html",
        report=report,
        gallery=gallery,
        graphs={paper.key: graphs(report, paper) for paper in report.papers},
        faults={e: fault for p in report.papers for fault in p.faults for e in fault.entries},
        theorems={theorem.entry: theorem for theorem in report.theorems},
        summary=summary,
        citations={paper.key: paper.citation for paper in report.papers},
        formal_text=_formal_text,
        short_proof=_short_proof,
        account=account,
        plain=plain,
        counted=counted,
        counterexample_prose=counterexample_prose,
        KERNEL=KERNEL,
        point_text=point_text,
        number_text=number_text,
        Status=Status,
        EVIDENCE=EVIDENCE,
        NODE_HEIGHT=NODE_HEIGHT,
    )


def _formal_text(entry: Entry) -> list[str]:
    texts: list[str] = []
    for lines in entry.formal:
        room = _FORMAL_LIMIT - sum(map(len, texts))
        if room <= 0:
            return [*texts, f"and {len(entry.formal) - len(texts)} more in the certificate"]
        texts.append(as_text(lines, max(room, _FORMAL_LIMIT // 2)))
    return texts


def _short_proof(entry: Entry) -> str:
    certificate = entry.result.finding.certificate
    if not (certificate and entry.holds and certificate["statement"]["kind"] in REAL_KINDS):
        return ""
    return entry.proof if len(json.dumps(certificate)) <= _SHORT_PROOF else ""
