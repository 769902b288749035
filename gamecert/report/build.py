"""From claims to the files of a report."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from gamecert.audit.catalogue import Catalogue, catalogue, with_repairs
from gamecert.audit.claim import Claim
from gamecert.audit.paper import Paper
from gamecert.audit.run import audit
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.kernel.reading import compact
from gamecert.prover.decide import check_timeout
from gamecert.report import folder
from gamecert.report.data import report_json
from gamecert.report.destination import default_folder
from gamecert.report.exhibit import Gallery, collect
from gamecert.report.index import report_html
from gamecert.report.kernel_file import kernel_file
from gamecert.report.markdown import report_markdown
from gamecert.report.model import Report
from gamecert.report.note import report_latex

Stage: TypeAlias = Callable[[str], AbstractContextManager[Callable[[float, float], None]]]
"""Given a label, shows the progress of one stage."""


@dataclass(frozen=True)
class Written:
    """A report that is on the disk."""

    folder: Path
    report: Report
    gallery: Gallery

    @property
    def passed(self) -> bool:
        return self.report.passed

    @property
    def json(self) -> dict[str, Any]:
        """The content of report.json."""
        return report_json(self.report)


def write_report(
    source: str | Path | None = None,
    *,
    out: str | Path | None = None,
    only: Sequence[str] = (),
    full: bool = False,
    experiments: Sequence[str] = (),
    coq: bool = False,
    latex: bool = False,
    jobs: int | None = None,
    seed: int = 0,
    timeout: float | None = None,
    stage: Stage = lambda label: nullcontext(lambda done, total: None),
) -> Written:
    """Audit a file, module or paper, or every installed paper, as `gamecert all` does."""
    check_timeout(timeout)
    loaded = catalogue(None if source is None else str(source))
    only = [only] if isinstance(only, str) else only
    modules = exhibit_modules(loaded.audited, only, full, experiments)
    place = default_folder(loaded, only) if out is None else Path(out)
    folder.prepare(place, note=latex)
    report, sources = check_claims(
        loaded, only, seed=seed, jobs=jobs, coq=coq, stage=stage, timeout=timeout
    )
    with stage("Running experiments" if full else "Drawing figures") as progress:
        gallery = collect(modules, seed, progress)
    folder.publish(place, report_files(report, gallery, sources, latex=latex))
    return Written(place, report, gallery)


def matching(claims: Mapping[str, Claim], prefixes: Sequence[str]) -> list[str]:
    for prefix in prefixes:
        if not any(id.startswith(prefix) for id in claims):
            raise InputError(f"--only: no claim's id starts with {excerpt(prefix)}")
    return [id for id in claims if id.startswith(tuple(prefixes))]


def check_claims(
    loaded: Catalogue,
    only: Sequence[str],
    *,
    seed: int,
    jobs: int | None,
    coq: bool,
    stage: Stage,
    timeout: float | None = None,
) -> tuple[Report, dict[str, str]]:
    """The report, and the sources that Coq checked."""
    if coq:
        from gamecert.coq.run import check_results, require_coq

        require_coq()
    claims = loaded.claims
    ids = with_repairs(claims, matching(claims, only)) if only else None
    with stage("Checking claims") as progress:
        results = audit(loaded, ids, seed=seed, jobs=jobs, timeout=timeout, progress=progress)
    if not coq:
        return Report(results, loaded, only=only, seed=seed), {}
    with stage("Checking in Coq") as progress:
        run = check_results(results, progress, loaded)
    return Report(results, loaded, only=only, seed=seed, coq=run.outcomes), run.files


def exhibit_modules(
    papers: Sequence[Paper], only: Sequence[str], full: bool, named: Sequence[str]
) -> list[tuple[Paper, str]]:
    """The figures belong to a whole run on a paper; the experiments must be asked for."""
    if not papers and (full or named):
        raise InputError("experiments belong to a paper, and these claims declare none")
    experiments = {(p, name): name.rpartition(".")[2] for p in papers for name in p.experiments}
    for name in named:
        if name not in experiments.values():
            known = ", ".join(dict.fromkeys(experiments.values())) or "the experiments"
            raise InputError(f"--experiment: {excerpt(name)} is none of {known}")
    figures = [(p, name) for p in papers for name in p.figures] if full or not only else []
    return figures + [module for module, name in experiments.items() if full or name in named]


def report_files(
    report: Report, gallery: Gallery, coq: Mapping[str, str], *, latex: bool = False
) -> dict[str, str]:
    """By relative path. A file comes after those that it links to."""
    certificates = {
        entry.certificate: compact(entry.result.finding.certificate)
        for entry in report.entries.values()
        if entry.certificate
    }
    return {
        **certificates,
        **{f"coq/{name}": text for name, text in coq.items()},
        folder.KERNEL: kernel_file(),
        **({folder.NOTE: report_latex(report)} if latex else {}),
        "report.json": json.dumps(report_json(report), indent=1) + "\n",
        "report.md": report_markdown(report),
        "index.html": report_html(report, gallery),
    }
