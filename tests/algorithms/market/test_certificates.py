import json
from copy import deepcopy
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from algorithms.market.certificate import certify, market_certificate
from algorithms.market.model import Independent, Joint, Market, welfare
from algorithms.market.solve import solve
from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected
from tests.algorithms.market import oracle

MARKET = oracle.random_market(3, 4, 3, "few values", Fraction(1, 2))
GENUINE = json.loads(json.dumps(market_certificate(MARKET, solve(MARKET, record=True))))


def rejected(certificate, reason):
    with pytest.raises(Rejected, match=reason):
        check(certificate)


def outcome(market, profile):
    return {"profile": list(profile), "welfare": str(welfare(market, profile))}


def true_statement(statement):
    """Whether brute force agrees with everything that a statement says."""
    data = statement["market"]

    def exact(value):
        return list(map(exact, value)) if isinstance(value, list) else Fraction(value)

    losses = {
        (e["from"], e["to"]): Joint(exact(e["joint"]))
        if "joint" in e
        else Independent(exact(e["loss"]))
        for e in data["externality"]
    }
    market = Market(exact(data["gains"]), losses, exact(data["alpha"]))
    stable, top = dict(oracle.equilibria(market)), oracle.optimum(market)[1]
    listed = [(tuple(e["profile"]), exact(e["welfare"])) for e in statement["pure_equilibria"]]
    regrets = sorted(top - value for value in stable.values())
    wrae, optimum = statement["wrae"], statement["optimum"]
    return (
        exact(statement["equilibrium_count"]) == len(stable)
        and len(set(listed)) == len(listed)
        and set(listed) <= set(stable.items())
        and welfare(market, optimum["profile"]) == exact(optimum["welfare"]) == top
        and (exact([wrae["best"], wrae["worst"]]) if wrae else []) == regrets[:1] + regrets[-1:]
    )


def test_the_theorem_says_what_was_proved():
    count = len(oracle.equilibria(MARKET))
    assert count > 1
    assert true_statement(GENUINE["statement"])
    assert f"exactly {count} pure equilibria (all listed)" in str(check(GENUINE))
    assert f"exactly {count} pure equilibria (1 listed)" in str(certify(MARKET, 1).theorem)


def test_an_equilibrium_cannot_be_hidden():
    forged = deepcopy(GENUINE)
    statement = forged["statement"]
    statement["pure_equilibria"].pop()
    statement["equilibrium_count"] = str(len(statement["pure_equilibria"]))
    rejected(forged, "wrong number")
    steps = forged["proof"][0]["equilibria"]
    last = max(place for place, step in enumerate(steps) if step == [])
    hidden = GENUINE["statement"]["pure_equilibria"][-1]["profile"]
    for buyer in MARKET.buyers:
        for better in MARKET.orders:
            steps[last] = [buyer, hidden[buyer], buyer, better]
            rejected(forged, "not beaten")


def test_no_lesser_profile_passes_for_the_optimum():
    top = oracle.optimum(MARKET)[1]
    for profile in MARKET.profiles():
        forged = deepcopy(GENUINE)
        forged["statement"]["optimum"] = outcome(MARKET, profile)
        if welfare(MARKET, profile) < top:
            rejected(forged, "more welfare")


def test_a_buyer_on_its_own_is_checked_too():
    market = Market([[0, 1], [0, 0]], {(0, 1): Independent([0, Fraction(1, 10**40) + 1])})
    genuine = certify(market).certificate
    for key, value, reason in [
        ("optimum", outcome(market, (1, 0)), "not optimal"),
        ("pure_equilibria", [outcome(market, (0, 0))], "not an equilibrium"),
        ("pure_equilibria", [outcome(market, (1, 0))] * 2, "increasing"),
        ("pure_equilibria", [{"profile": [1, 0], "welfare": "0"}], "wrong welfare"),
        ("wrae", {"best": "0", "worst": "0"}, "wrong WRaE"),
        ("wrae", None, "expected an object"),
        ("equilibrium_count", "1", "wrong number"),
    ]:
        rejected(genuine | {"statement": genuine["statement"] | {key: value}}, reason)


@pytest.mark.parametrize(
    ("key", "forge", "reason"),
    [
        ("scale", lambda scale: "-" + scale, "positive"),
        ("scale", lambda scale: "0", "positive"),
        ("order", lambda order: [order[0]] * len(order), "the group's buyers"),
        ("bounds", lambda bounds: ["-" + "9" * 30] * len(bounds), "more welfare"),
        ("trees", lambda trees: [[None]] * len(trees), "every order"),
        ("trees", lambda trees: [[]] * len(trees), "leaves a branch open"),
        ("trees", lambda trees: trees[:1], "expected a list of 3"),
        ("trees", lambda trees: [[0, 0, 0, 0], *trees[1:]], "never opened"),
        ("trees", lambda trees: [[*tree, None] for tree in trees], "goes on"),
    ],
)
def test_forged_bounds_are_rejected(key, forge, reason):
    forged = deepcopy(GENUINE)
    optimum_search = forged["proof"][0]["optimum"]
    optimum_search[key] = forge(optimum_search[key])
    rejected(forged, reason)


@pytest.mark.parametrize(
    ("forge", "reason"),
    [
        (lambda steps: [], "leaves a box open"),
        (lambda steps: steps[:-1], "leaves a box open"),
        (lambda steps: [[]], "several profiles"),
        (lambda steps: [*steps, []], "goes on"),
        (lambda steps: [[0, 1, 0, 1], *steps], "not beaten"),
        (lambda steps: [[0, 1, 1, 0], *steps], "must have one order"),
        (lambda steps: [[-1], *steps], "expected an integer"),
    ],
)
def test_forged_searches_are_rejected(forge, reason):
    forged = deepcopy(GENUINE)
    forged["proof"][0]["equilibria"] = forge(forged["proof"][0]["equilibria"])
    rejected(forged, reason)


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


@settings(max_examples=60)
@given(oracle.markets("few values", [(2, 2), (3, 2), (2, 3)]), st.randoms(use_true_random=True))
def test_a_mutated_certificate_is_rejected_or_still_true(market, draw):
    text = json.dumps(certify(market).certificate)
    for _ in range(40):
        certificate = json.loads(text)
        for _ in range(draw.randint(1, 2)):
            parent, key = draw.choice(list(places(certificate)))
            alike = {str: ["0", "1", "-1/4", "1/2", "2"], int: [0, 1, 2]}.get(type(parent[key]))
            if draw.random() < 0.15:
                del parent[key]
            elif alike and draw.random() < 0.8:
                parent[key] = draw.choice(alike)
            else:
                parent[key] = draw.choice([None, True, -1, 0.5, "1/0", "", [], [[]], {}, 10**30])
        try:
            theorem = check(certificate)
        except Rejected:
            continue
        assert true_statement(theorem.statement)
