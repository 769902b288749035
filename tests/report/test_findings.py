"""Errata as findings: in report.json, on the page and in the note."""

import json
import os
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamecert.coq import run as coq
from gamecert.coq.stated import Stated
from gamecert.report.latex import latex
from gamecert.report.note import report_latex

PAPER = """
from gamecert.paper import *
PAPER = Paper(key="p", citation="C & D, 100% _Sure_", main_results=["a", "b", "c"], {options})
def false(id):
    def wrong(x): return ForAll(then=x < x)
    claim(id, expected="refuted", repair="right")(wrong)
false("one"), false("same"), false("ours")
@claim()
def right(x): return ForAll(then=x <= x)
@theorem("a", steps=["right"])
def a(): "First."
@theorem("b", steps=["a"])
def b(): "Second."
@claim("c", source="Corollary C")
def c(x): return ForAll(then=x * x >= {least})
"""
CAUSES = (
    'findings=[RootCause("constant", "T", ["one", "same"]), RootCause("remark", "R", ["ours"])]'
)


@pytest.fixture
def audit(cli, write_claims, tmp_path):
    def run(*flags, options=CAUSES, least=0):
        source = write_claims(PAPER.format(options=options, least=least))
        return cli("all", "--claims", source, "--out", tmp_path / "out", "--json", *flags)

    return run


def findings(run):
    return [(f["severity"], f["claims"], f["theorems"]) for f in json.loads(run.out)["findings"]]


def test_a_cause_counts_once_against_its_own_theorem_and_a_remark_never(audit):
    run = audit()
    assert findings(run) == [("constant", ["one", "same"], ["a"])]
    assert [remark["claims"] for remark in run.json["remarks"]] == [["ours"]]
    assert [(t["repaired_steps"], t["inherits"], t["survives"]) for t in run.json["theorems"]] == [
        (["one", "same"], [], None),
        ([], ["a"], None),
        ([], [], True),
    ]


def test_a_false_theorem_is_a_finding_unless_the_paper_is_on_record(audit, tmp_path):
    run = audit(least=1)
    assert run.status == 1 and findings(run)[0] == ("proof", ["c"], ["c"])
    for name in ("index.html", "report.md"):
        text = (tmp_path / "out" / name).read_text()
        assert "Corollary C: False" in text and "This was expected to hold" in text
    run = audit(least=1, options=f"reviewed=True, {CAUSES}")
    assert run.status == 1 and findings(run) == [("constant", ["one", "same"], ["a"])]


@pytest.mark.parametrize(("accepted", "evidence"), [(True, "proved"), (False, "conditional")])
def test_only_a_proof_that_coq_accepts_makes_prose_proved(
    audit, tmp_path, monkeypatch, accepted, evidence
):
    stated = Stated("", "Definition first : Prop := 1 < 2.", "S", "first", "S", "first_proved")
    outcomes = {"a": coq.Outcome(accepted, "S.v", "first_proved", stated=stated)}
    monkeypatch.setattr(coq, "require_coq", lambda: None)
    monkeypatch.setattr(coq, "check_results", lambda *_: coq.CoqRun({}, outcomes))
    answer = json.loads(audit("--coq").out)
    claims = {claim["id"]: claim["evidence"] for claim in answer["claims"]}
    assert (claims["a"], claims["b"]) == (evidence, "conditional")
    assert answer["theorems"][0]["survives"] is (True if accepted else None)


def test_the_note_goes_with_its_report_but_an_edit_is_never_lost(audit, tmp_path):
    note = tmp_path / "out/findings.tex"
    assert audit("--latex").status == 0 and note.is_file()
    assert audit().status == 0 and not note.exists()
    audit("--latex")
    note.write_text("Dear authors")
    assert "has your own edits" in audit("--latex").err
    assert audit().status == 0 and note.read_text() == "Dear authors"


def test_a_private_report_stays_private(audit, tmp_path):
    audit()
    (tmp_path / "out/report.md").chmod(0o600)
    audit(least=1)
    assert (tmp_path / "out/report.md").stat().st_mode & 0o777 == 0o600


HOSTILE = [
    r"\input{/nowhere} 100% & a_b ^ ~ # { $5 <b> ` Erdős Gödel 数 T^¾ 2^(k/4) x² X₅ [1]",
    r"$\input{x}$ $\text{\input{x} %}$ $a^b^c$ $\frac{1}$ ${x$ $x}$ $\end{document}$ $'^2$",
    r"$\mathcal{E} \mathbb{R} \binom{n}{k} \sqrt[3]{x} \hat\gamma_i^* \left(\frac12\right) f''$",
    r"$\begin{cases} 1 & x > 0 \\ [0] & \text{else} \end{cases}$ $\max_{p \in Q}$ $a$$b$ $_1$",
]


def test_the_note_compiles_whatever_its_text(declared, tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if os.environ.get("GAMECERT_REQUIRE_LATEX") else pytest.skip)("needs pdflatex")
    extra = "\n\n".join(map(latex, HOSTILE))
    text = report_latex(declared).replace(r"\end{document}", extra + "\n\\end{document}")
    (tmp_path / "note.tex").write_text(text, "ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "note.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-600:]
    assert "Overfull" not in done.stdout and "U+" not in report_latex(declared)


@given(st.lists(st.sampled_from([*"${}%_^&#\\`a ", r"\input", r"\frac", r"\text", r"\def"])))
def test_a_user_s_command_stays_text(pieces):
    text = latex("".join(pieces))
    assert r"\input" not in text and r"\def" not in text
    bare = text.replace(r"\{", "").replace(r"\}", "").replace(r"\$", "").replace(r"\%", "")
    assert bare.count("{") == bare.count("}") and bare.count("$") % 2 == 0 and "%" not in bare
