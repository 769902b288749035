"""Certificates written by hand, with terms in prefix form: `e("(< 0 (* x x))")`."""

import json
import re

from gamecert.kernel.certificate import check
from gamecert.kernel.reading import Rejected


def e(text):
    quoted = re.sub(r"[^\s()]+", lambda word: json.dumps(word[0]), text)
    return json.loads(",".join(quoted.split()).replace("(", "[").replace(")", "]"))


def _certificate(kind, variables, given, goal, proof):
    hypotheses = [e(formula) for formula in given]
    statement = {"kind": kind, "variables": variables, "hypotheses": hypotheses, "goal": e(goal)}
    return {"format": 1, "statement": statement, "proof": proof}


def forall(variables, given, goal, *steps):
    return _certificate("forall", variables.split(), given, goal, list(steps))


def exists(witness, goal, *steps, given=()):
    proof = {"witness": witness, "steps": list(steps)}
    return _certificate("exists", list(witness), given, goal, proof)


def together(*certificates):
    statement = {"kind": "all", "parts": [c["statement"] for c in certificates]}
    return {"format": 1, "statement": statement, "proof": [c["proof"] for c in certificates]}


def have(formula, *steps):
    return {"rule": "have", "formula": e(formula), "proof": list(steps)}


def cases(formula, if_true, if_false):
    return {"rule": "cases", "formula": e(formula), "true": if_true, "false": if_false}


def fact(name, *arguments):
    return {"rule": "fact", "name": name, "arguments": [e(a) for a in arguments]}


def times(*factors, weight="1", squares=()):
    return {
        "weight": weight,
        "factors": [e(factor) for factor in factors],
        "squares": [e(root) for root in squares],
    }


def combine(*products, equations=()):
    """A bare comparison is a product of one factor. An equation comes after its multiplier."""
    return {
        "rule": "combine",
        "products": [times(p) if isinstance(p, str) else p for p in products],
        "equations": [{"multiplier": e(m), "equation": e(equation)} for m, equation in equations],
    }


def integrate(integral, *pieces, cuts=(), order=()):
    """A piece is its antiderivative's coefficients, then the steps of its proof."""
    return {
        "rule": "integrate",
        "integral": e(integral),
        "cuts": [e(cut) for cut in cuts],
        "order": list(order),
        "pieces": [{"antiderivative": e(f"({c})"), "proof": steps} for c, *steps in pieces],
    }


def accepted(certificate):
    try:
        check(certificate)
    except Rejected:
        return False
    return True
