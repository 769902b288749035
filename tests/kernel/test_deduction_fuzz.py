"""The rules for every n, against finite models. GAMECERT_FUZZ multiplies the number of trials."""

import json
import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction as F
from itertools import product
from random import Random

import pytest

from gamecert.kernel.deduction import Deduction, start
from gamecert.kernel.reading import Rejected
from gamecert.kernel.sentence import read_sentence
from tests.kernel.deductions import PROOFS, statement
from tests.kernel.finite_models import (
    BOUND,
    POINTS,
    Draw,
    TooLarge,
    arbitrary,
    holds,
    instance,
    solved,
    value,
)
from tests.kernel.mutants import plausible
from tests.kernel.writing import accepted

SCALE = int(os.environ.get("GAMECERT_FUZZ", "1"))
VARIABLES, FUNCTIONS = ["a", "b"], {"f": 1, "g": 2, "h": 0}
PLAIN = statement("a b", [], "(and)", functions=[*map(list, FUNCTIONS.items())])


def trials(count):
    return (Draw(Random(seed), FUNCTIONS) for seed in range(count * SCALE))


def fact_of(step, lemmas=()):
    deduction = Deduction(start(read_sentence(PLAIN)), list(lemmas))
    deduction.step(step)
    return deduction.facts[-1]


def with_definitions(draw, kind="forall"):
    named = [["d", draw.term(VARIABLES, 2)], ["e", draw.term(["a", "d"], 1)]]
    hypothesis, goal = (draw.formula([*VARIABLES, "d", "e"], depth) for depth in (1, 3))
    return PLAIN | {"kind": kind, "definitions": named, "hypotheses": [hypothesis], "goal": goal}


def test_each_axiom_is_true_in_every_model():
    tried = Counter()
    for draw in trials(900):
        step = draw.axiom(VARIABLES)
        fact = fact_of(step)
        choices = {*POINTS, *map(F, range(-2, 4))} if "name" in step else [None]
        for _ in range(3):
            names, functions = draw.model(VARIABLES)
            with suppress(TooLarge):
                assert any(value(fact, names | {"c": c}, functions) for c in choices), step
                tried[step["rule"]] += 1
    assert len(tried) == 6 and min(tried.values()) > 300


@pytest.mark.parametrize("word", ["sum", "product", "max", "min", "all", "any"])
def test_unfolding_is_true_for_ends_of_every_kind(word):
    body = ["apply", "f", "i"]
    body = ["<", "0", body] if word in ("all", "any") else ["*", "9", body]
    fact = fact_of(
        {"rule": "unfold", "expression": [word, "i", "a", "b", body], "last": ["apply", "h"]}
    )
    for low, high, last in product([F(k, 2) for k in range(-3, 5)], repeat=3):
        functions = {"f": arbitrary(low + high), "h": lambda last=last: last}
        assert value(fact, {"a": low, "b": high}, functions), (low, high, last)


def test_a_function_that_binds_a_name_captures_no_argument():
    for draw in trials(150):
        outer, inner = draw.random.choices(BOUND, k=2)
        total = ["sum", outer, "0", "3", ["apply", "f", draw.term([outer], 1)]]
        lemma = PLAIN | {"goal": ["<", total, draw.term(VARIABLES, 0)]}
        body = ["sum", inner, "-1", "2", ["*", "p", draw.term(["p", inner], 0)]]
        at = draw.instance(VARIABLES, FUNCTIONS, VARIABLES)
        at["f"] = {"parameters": ["p"], "body": body}
        fact = fact_of({"rule": "use", "lemma": 0, "at": at}, [read_sentence(lemma)])
        model = draw.model(VARIABLES)
        with suppress(TooLarge):
            assert value(fact, *model) == holds(lemma, *instance(at, *model)), (lemma, at)


def test_the_obligation_says_that_the_statement_is_defined_and_true():
    seen = Counter()
    for draw in trials(400):
        claimed = with_definitions(draw)
        [denial] = start(read_sentence(claimed)).facts
        model = draw.model(VARIABLES)
        with suppress(TooLarge):
            seen[expected := holds(claimed, *model)] += 1
            assert value(denial, *model) != expected, claimed
    assert min(seen[True], seen[False]) > 80


def test_a_lemma_at_an_instance_says_what_it_says_in_that_model():
    seen = Counter()
    for draw in trials(300):
        lemma, at = with_definitions(draw), draw.instance(VARIABLES, FUNCTIONS, VARIABLES)
        fact = fact_of({"rule": "use", "lemma": 0, "at": at}, [read_sentence(lemma)])
        model = draw.model(VARIABLES)
        with suppress(TooLarge):
            seen[expected := holds(lemma, *instance(at, *model))] += 1
            assert value(fact, *model) == expected, (lemma, at)
    assert min(seen[True], seen[False]) > 50


def test_a_witness_is_put_into_the_statement():
    seen = Counter()
    for draw in trials(200):
        claimed = with_definitions(draw, "exists")
        point = Draw(draw.random, {}).instance(VARIABLES, FUNCTIONS, [])
        [denial] = start(read_sentence(claimed), point).facts
        with suppress(TooLarge):
            seen[expected := holds(claimed, *instance(point, {}, {}))] += 1
            assert value(denial, {}, {}) != expected, (claimed, point)
    assert min(seen[True], seen[False]) > 10


def test_a_recursion_that_is_read_has_a_solution():
    """One that goes round in a circle would overflow the stack here."""
    seen = Counter()
    for draw in trials(500):
        draw = Draw(draw.random, {"f": 1, "F": 1, "G": 2})
        plain, choice = Draw(draw.random, {"f": 1}), draw.random.choice
        first = ["F", [], choice([plain, plain, draw]).term(["a", "d"], 1), draw.term([*"tttd"], 2)]
        second = ["G", ["p"], plain.term(["p"], 1), draw.term([*"ttttp"], 1)]
        groups = choice([[["t", [first, second]]], [["t", [first]], ["t", [second]]]])
        named = [["d", choice([plain, draw]).term(["a"], 1)]]
        claimed = PLAIN | {"recursions": groups, "definitions": named}
        try:
            equations = read_sentence(claimed).equations
        except Rejected:
            seen["rejected"] += 1
            continue
        model = solved(claimed, *plain.model(VARIABLES))
        with suppress(TooLarge):
            assert all(value(equation, *model) for equation in equations), claimed
            seen["solved"] += 1
    assert min(seen["solved"], seen["rejected"]) > 50


def test_a_consequence_is_true_where_its_premises_are():
    """The premises are near copies of the formula, which must not be taken for it."""
    accepted_steps = 0
    for draw in trials(700):
        unknown = draw.random.choice(["a", draw.binder("sum", VARIABLES, 2), ["apply", "f", "b"]])
        formula = draw.random.choice([draw.formula(VARIABLES, 2), ["<", unknown, "b"]])
        sources = [["=", unknown, draw.term(VARIABLES, 1)], formula]
        step = {"rule": "have", "from": sources, "formula": formula, "proof": []}
        step = plausible(
            {"statement": step | {"formula": json.loads(json.dumps(formula))}}, draw.random
        )
        try:
            fact = fact_of(step["statement"])
        except (Rejected, KeyError, ValueError, TypeError, IndexError):
            continue
        accepted_steps += 1
        for _ in range(4):
            with suppress(TooLarge):
                assert value(fact, *draw.model(VARIABLES)), step
    assert accepted_steps > 50


@pytest.mark.parametrize("name", sorted(PROOFS.keys() - {"unbounded"}))  # It has no finite model.
def test_a_mutant_that_is_accepted_is_true(name):
    random = Random(name)
    for _ in range(150 * SCALE):
        mutant = plausible(PROOFS[name], random)
        if not accepted(mutant):
            continue
        claimed, point = mutant["statement"], mutant["proof"].get("witness")
        draw = Draw(random, dict(claimed.get("functions", [])))
        for _ in range(5):
            names, functions = draw.model(claimed["variables"])
            # A quantified hypothesis is seen at POINTS alone, so the functions repeat those values.
            functions = {f: folded(function) for f, function in functions.items()}
            model = (names, functions) if point is None else instance(point, {}, {})
            with suppress(TooLarge):
                assert holds(claimed, *model), mutant


def folded(function):
    return lambda *point: function(*(x if x in POINTS else F(0) for x in point))
