import pytest

from gamecert.audit.run import audit
from gamecert.core.errors import InputError

HEADER = "from gamecert.claims import ForAll, claim\n"


def declare(arguments, goal):
    return f"@claim({arguments})\ndef same_name(x):\n    return ForAll(then={goal})\n"


def verdicts(path):
    return {result.id: result.verdict for result in audit(str(path))}


def test_an_edited_file_is_read_again(tmp_path):
    path = tmp_path / "mine.py"
    for goal, verdict in (("x * x >= 0", "holds"), ("x * x >= 1", "refuted")):
        path.write_text(HEADER + declare("", goal))
        assert verdicts(path) == {"same_name": verdict}


def test_a_claim_outlives_its_functions_name(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(HEADER + declare("'first'", "x > 0") + declare("'second'", "x * x >= 0"))
    assert verdicts(path) == {"first": "refuted", "second": "holds"}


def test_two_claims_with_one_id_are_refused(tmp_path):
    path = tmp_path / "mine.py"
    path.write_text(HEADER + declare("", "x > 0") + declare("", "x * x >= 0"))
    with pytest.raises(InputError, match="two claims have the id same_name"):
        verdicts(path)
