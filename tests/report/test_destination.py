"""One audit never replaces another unless the user names its folder."""

import json
from pathlib import Path

import pytest

from gamecert.audit.catalogue import catalogue
from gamecert.report.destination import default_folder, subject

TRUE = "@claim('{}')\ndef f(x): return ForAll(then=x <= x + {})\n"


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def reports():
    files = Path("reports").rglob("report.json")
    return {
        file.parent.as_posix(): [claim["id"] for claim in json.loads(file.read_text())["claims"]]
        for file in files
    }


def test_each_audit_keeps_a_folder_of_its_own(cli, write_claims):
    Path("v2").mkdir()
    first = write_claims(TRUE.format("a", 1) + TRUE.format("b", 1))
    second = write_claims(TRUE.format("c", 1), "v2/mine.py")
    for options in ([first], [second], ["mine.py"], [first, "--only", "a"], ["./v2/../v2/mine.py"]):
        assert cli("all", "--claims", *options).status == 0
    assert cli("all", "--only", "trade.obs1").status == 0
    assert reports() == {
        "reports/claims-mine": ["a", "b"],
        "reports/claims-mine-2": ["c"],
        "reports/claims-mine-only-a": ["a"],
        "reports/only-trade.obs1": ["trade.obs1"],
    }


@pytest.mark.parametrize(
    ("ids", "only", "recorded", "replaced"),
    [
        (["market.a", "trade.b"], [], True, True),
        (["market.a", "trade.b"], [], False, True),
        (["market.a", "trade.b"], ["market.a"], True, False),
        (["mine"], [], False, False),
    ],
)
def test_the_full_audit_replaces_only_itself(ids, only, recorded, replaced):
    papers = catalogue()
    Path("reports").mkdir()
    earlier = {"only": only, "claims": [{"id": id} for id in ids]}
    earlier |= {"subject": subject(papers)} if recorded else {}
    Path("reports/report.json").write_text(json.dumps(earlier))
    assert (default_folder(papers, []) == Path("reports")) == replaced


def test_ids_that_differ_in_case_get_files_that_differ_in_more(cli, write_claims):
    source = write_claims(TRUE.format("lemma", 1) + TRUE.format("Lemma", 2))
    claims = cli("all", "--claims", source, "--out", "out", "--json").json["claims"]
    assert len({claim["certificate"].lower() for claim in claims}) == 2
    assert '"2"' in Path("out", claims[1]["certificate"]).read_text()
