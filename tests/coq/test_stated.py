"""How a paper's Coq files are tied to its claims. No Coq is run."""

import pytest

from gamecert.audit.paper import Paper
from gamecert.coq.library import library
from gamecert.coq.stated import stated_by
from gamecert.core.errors import InputError

STATEMENTS = r"""Definition small (x : R) : Prop := x <= 1.
Definition unused := 0.

(** p.one: Some $\R$
    is small. *)
Definition one : Prop := (* At last. *)
  exists x, small x.

(** p.two: Nobody proves this. *)
Definition two : Prop := False.
"""


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "coq").mkdir()
    # As Windows saves it.
    (tmp_path / "coq/Said.v").write_text(STATEMENTS, "utf-8-sig", newline="\r\n")
    (tmp_path / "coq/Done.v").write_text("Theorem one_proved : one.")
    home = {"__file__": tmp_path / "paper.py"}
    return Paper(key="p", citation="", coq="coq", macros={"R": "real"}, namespace=home)


def test_a_statement_is_found_with_its_words_its_terms_and_its_proof(paper):
    [(id, one)] = stated_by(paper).items()
    assert (id, one.wording) == ("p.one", "Some $real$ is small.")
    assert one.text.endswith("exists x, small x.")
    assert one.uses == ("Definition small (x : R) : Prop := x <= 1.",)
    assert (one.module, one.proved_in, one.theorem) == ("Said", "Done", "one_proved")


def test_a_statement_in_a_comment_is_not_taken_for_the_one_that_coq_sees(paper):
    (paper.folder / "coq/Said.v").write_text(f"(* {STATEMENTS} *)\nDefinition one : Prop := True.")
    assert stated_by(paper) == {}


def test_comments_neither_cut_a_statement_short_nor_replace_its_terms(paper):
    source = STATEMENTS.replace("(* At last. *)", '(* At (* long *) last. "*)". *)')
    (paper.folder / "coq/Said.v").write_text(f"{source}(*\nDefinition small (x : R) := False.\n*)")
    one = stated_by(paper)["p.one"]
    assert one.text.endswith("exists x, small x.")
    assert one.uses == ("Definition small (x : R) : Prop := x <= 1.",)


def test_a_statement_in_a_module_is_refused(paper):
    source = f"Module Draft.\n{STATEMENTS}End Draft.\nDefinition one : Prop := True."
    (paper.folder / "coq/Said.v").write_text(source)
    with pytest.raises(InputError, match="inside a Module"):
        stated_by(paper)


@pytest.mark.parametrize("name", ["Notions", "facts", "Audit", "my file"])
def test_a_paper_cannot_replace_a_module_of_the_toolkit(paper, name):
    (paper.folder / f"coq/{name}.v").touch()
    with pytest.raises(InputError, match=name):
        library([paper])
