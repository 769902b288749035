import json
import os
import re
import subprocess
import sys

import pytest

from gamecert.audit.assumptions import Assumption
from gamecert.coq import run as coq
from gamecert.kernel.certificate import check_file

FALSE = """
@claim()
def step(x): return ForAll(given=[x >= 3], then=x * x > 9)

@theorem("mine.thm1", steps=["step"], assumes=[Assumption.SUM])
def result(): "A sum."

@claim()
def crash(x): return {}["key"]

@claim()
def fine(x):
    print("chatter")
    return ForAll(then=x <= x)
"""


@pytest.fixture
def audit(cli, small_paper, tmp_path):
    return lambda *options: cli("all", "--claims", small_paper, "--out", tmp_path / "out", *options)


def page(tmp_path):
    return (tmp_path / "out/index.html").read_text()


def by_id(answer):
    return {entry["id"]: entry for entry in answer["claims"]}


def test_the_json_has_the_promised_keys_and_certificates_that_replay(audit, tmp_path):
    answer = audit("--json").json
    assert answer == json.loads((tmp_path / "out/report.json").read_text())
    claims = by_id(answer)
    assert answer["format"] == 1 and answer["passed"]
    assert claims["toy.eq1"].items() >= {
        "verdict": "refuted", "evidence": "certificate", "kind": None, "depends_on": [],
        "assumes": [], "repair": "toy.eq1.repaired", "certificate": "certificates/toy.eq1.json",
        "counterexample": {"x": "1/2"}, "coq": False,
    }.items()  # fmt: skip
    assert claims["toy.thm1"].items() >= {"evidence": "conditional", "assumes": ["sum"]}.items()
    assert [claims[id]["kind"] for id in ("toy.eq2", "toy.eq3")] == ["misprint", "gap"]
    assert (answer["comparisons"], answer["false_alarm_rate"]) == (1, 1e-9)
    listed = {entry["certificate"] for entry in claims.values()} - {None}
    written = list((tmp_path / "out/certificates").iterdir())
    assert listed == {f"certificates/{path.name}" for path in written}
    assert len([check_file(path) for path in written]) == 4


def test_theorems_come_in_order_with_their_repairs(audit):
    theorems = audit("--json").json["theorems"]
    assert [(t["id"], t["survives"], t["repaired_steps"]) for t in theorems] == [
        ("toy.thm1", None, ["toy.eq1", "toy.eq3"]),
        ("toy.thm2", None, ["toy.eq3"]),
        ("toy.thm10", False, []),
    ]


def test_a_theorem_in_prose_gets_no_tick_anywhere(cli, audit, small_paper, tmp_path):
    texts = [audit("--latex").out, cli("claim", "toy.thm1", "--claims", small_paper).out]
    texts += [(tmp_path / "out" / name).read_text() for name in ("report.md", "findings.tex")]
    texts += re.findall(r"<table class=.theorems.*?</table>", page(tmp_path), re.DOTALL)
    assert len(texts) == 5
    for text in texts:
        assert "steps checked, argument not checked" in " ".join(text.split())
        assert "surviv" not in text
        assert not re.search(r"✓.*thm\d|thm\d.*✓", text)


def test_a_theorem_does_not_survive_on_samples(cli, write_claims, tmp_path):
    source = write_claims(
        "@claim('a.thm1')\n"
        "def f(): return Instances(label='n', cases=[1], holds=bool, but_not=lambda n: n > 1)"
    )
    out = cli("all", "--claims", source, "--out", tmp_path / "out").out
    assert "Of 1 theorem, 1 is not established" in out and "✓" not in out


def test_unexpected_results_fail_the_run_and_say_why(cli, write_claims, tmp_path):
    source, out = write_claims(FALSE), tmp_path / "out"
    run = cli("all", "--claims", source, "--out", out)
    assert run.status == 1
    failures = run.out[run.out.index("FAILED") :]
    assert "counterexample: x = 3, where it would need 9 < 9" in failures
    assert "mine.py, line 10: KeyError" in failures
    assert failures.index("crash:") < failures.index("its step step is refuted")
    assert "This run failed" in (out / "index.html").read_text()
    run = cli("all", "--claims", source, "--out", out, "--json")
    assert (run.status, by_id(json.loads(run.out))["fine"]["verdict"]) == (1, "holds")
    assert "x = 3" in run.err


def test_what_is_hard_to_print_does_not_cost_the_report(cli, write_claims, tmp_path):
    source = write_claims("""
from fractions import Fraction
@claim()
def deep(x):
    y = x
    for _ in range(250): y = 1 - y
    return ForAll(then=y == x)

@claim()
def vast():
    mean = Fraction(1, 2) + Fraction(1, 10**5000)
    return Simulation(label="u", sample=lambda g, n: g.random(n), mean=mean,
                      biased=lambda g, n: g.random(n) * float("nan"))
""")
    run = cli("all", "--claims", source, "--out", tmp_path, "--json")
    claims = by_id(json.loads(run.out))
    [comparison] = claims["vast"]["comparisons"]
    assert (run.status, claims["deep"]["verdict"]) == (1, "holds")
    assert comparison["biased"] is None and comparison["exact"].endswith("/1" + "0" * 5000)


def test_a_claim_that_a_step_leaves_open_offers_no_certificate(cli, write_claims, tmp_path):
    source = write_claims("@claim(depends_on=['gone'])\ndef f(x): return ForAll(then=x <= x)")
    run = cli("all", "--claims", source, "--out", tmp_path, "--json")
    [entry] = json.loads(run.out)["claims"]
    assert (entry["verdict"], entry["evidence"], entry["certificate"]) == ("open", None, None)


def test_only_brings_steps_and_repairs_and_says_that_it_is_partial(audit, tmp_path):
    assert list(by_id(audit("--json", "--only", "toy.eq3").json)) == ["toy.eq2", "toy.eq3"]
    assert list(by_id(audit("--json", "--only", "toy.thm2").json)) == ["toy.eq2", "toy.thm2"]
    for name in ("index.html", "report.md"):
        assert "partial run" in (tmp_path / "out" / name).read_text()


def test_a_report_on_own_claims_does_not_mention_the_papers(audit, tmp_path):
    texts = [audit().out, *(path.read_text() for path in (tmp_path / "out").glob("[ir]*.*"))]
    assert not re.search(r"Azar|Hossain|[Bb]ilateral|two papers|market|trade", "".join(texts))


def test_two_processes_write_the_same_bytes_and_markdown_ignores_the_seed(small_paper, tmp_path):
    def run(name, *options):
        command = [sys.executable, "-m", "verify", "all", "--claims", small_paper, *options]
        environment = os.environ | {"PYTHONHASHSEED": name, "GAMECERT_CACHE": str(tmp_path)}
        subprocess.run([*command, "--out", name], cwd=tmp_path, env=environment, check=True)
        return [(tmp_path / name / f).read_bytes() for f in ("report.md", "report.json")]

    cold, warm, reseeded = run("1"), run("2", "--jobs", "2"), run("3", "--seed", "7")
    assert cold == warm
    assert cold[0] == reseeded[0] and cold[1] != reseeded[1]


def test_the_markdown_has_errata_to_act_on_and_no_markup_of_the_user(audit, tmp_path):
    from markdown_it import MarkdownIt

    run = audit()
    text = (tmp_path / "out/report.md").read_text()
    assert "**Counterexample.** At $`x`$ = 1/2, it would need 1/4 ≤ 1/8" in text
    assert "**Repair.** A product is at most a quarter." in text
    assert "**Effect.** The constant halves." in text
    html = MarkdownIt("commonmark").enable("table").render(text)
    assert not re.search(r"<(script|img|a|i|u|em)\b", html)
    assert "&lt;/script&gt; | *bold*</td>" in html
    assert "\x1b" not in text + run.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "nothing"], "no claim's id starts with 'nothing'"),
        (["--claims", "missing.py"], "no such file"),
        (["--claims", "missing/"], "no such folder"),
        (["--claims", "pyproject.toml"], "claims are in a .py file"),
        (["--claims", "no.such.module"], "No module named"),
        (["--claims", "json"], "there is no claim in it"),
        (["--claims", ""], "Empty module name"),
        (["--claims", "examples/pigou.py", "--full"], "these claims declare none"),
        (["--experiment", "nothing"], "'nothing' is none of"),
        (["--jobs", "0"], "--jobs"),
        (["--seed", "-1"], "--seed"),
    ],
)
def test_bad_options_get_one_line_and_write_nothing(cli, tmp_path, options, message):
    run = cli("all", "--out", tmp_path / "out", *options)
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)
    assert message in run.err
    assert list(tmp_path.iterdir()) == []


def test_only_what_coq_accepts_gets_the_mark(audit, tmp_path, monkeypatch):
    outcomes = {
        "toy.thm2": coq.Outcome(True, "Toy.v", "toy_thm2", (Assumption.SUM,)),
        "toy.eq2": coq.Outcome(False, "Toy.v", "toy_eq2", reason="nra failed"),
    }
    monkeypatch.setattr(coq, "require_coq", lambda: None)
    monkeypatch.setattr(coq, "check_results", lambda *_: coq.CoqRun({"Toy.v": "(**)"}, outcomes))
    run, out = audit("--coq", "--json"), tmp_path / "out"
    assert run.status == 1 and "nra failed" in run.err
    assert [entry["id"] for entry in json.loads(run.out)["claims"] if entry["coq"]] == ["toy.thm2"]
    assert re.findall(r"<summary>.*<code>(.*)</code>.*>Coq<", page(tmp_path)) == ["toy.thm2"]
    assert 'href="coq/Toy.v"' in page(tmp_path) and "It does not assume" in page(tmp_path)
    assert (out / "coq/Toy.v").read_text() == "(**)"
    assert audit().status == 0 and not (out / "coq").exists()


def test_a_bare_python_replays_the_report_with_the_kernel_beside_it(audit, tmp_path):
    def replay():
        command = [sys.executable, "-I", "-S", "gamecert-kernel.py", "certificates"]
        return subprocess.run(command, cwd=tmp_path / "out", capture_output=True, text=True)

    audit()
    assert "python3 gamecert-kernel.py certificates" in page(tmp_path)
    assert replay().stdout.endswith("4 accepted, 0 rejected\n")
    file = tmp_path / "out/certificates/toy.eq1.json"
    file.write_text(file.read_text().replace('"1/2"', '"0"'))
    forged = replay()
    assert forged.returncode == 1 and "3 accepted, 1 rejected" in forged.stdout
