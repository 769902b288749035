"""No model goes on where its function raises an error, or gives another value."""

from tests.follow.sweep import sweep


def test_calls_of_every_model_agree_with_cpython():
    outcomes = list(sweep(range(8)))
    assert [outcome for outcome in outcomes if outcome[1]] == []
    assert sum(fault == "" for _, fault in outcomes) > len(outcomes) / 4
