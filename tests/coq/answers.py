"""Small games, and ways to join and to forge certificates."""

import copy

from gamecert.finite.normal_form import NormalForm


def game(*tables):
    shape = len(tables[0]), len(tables[0][0])
    return NormalForm.from_function(shape, lambda i, s: tables[i][s[0]][s[1]])


CHICKEN = game([[6, 2], [7, 0]], [[6, 7], [2, 0]])


def together(*certificates):
    statement = {"kind": "all", "parts": [c["statement"] for c in certificates]}
    return {"format": 1, "statement": statement, "proof": [c["proof"] for c in certificates]}


def altered(certificate, **changes):
    return copy.deepcopy(certificate) | {"statement": certificate["statement"] | changes}
