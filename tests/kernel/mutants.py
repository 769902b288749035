"""Small random changes to a certificate."""

import copy
import json

_KIN = [
    ["<", "<=", "="],
    ["and", "or"],
    ["+", "-", "*", "/"],
    ["sqrt", "ln", "exp", "floor"],
    ["forall", "exists"],
]
_TERMS = ["0", "1", "-1", "2", "1/2", "x", "y", "u", "p"]
_JUNK = [
    *(None, True, False, 0, -1, 1, 7, 10**30, 0.5, float("nan"), [], {}, [[]], [None]),
    *("", " ", "1/0", "-", "1e999999999", "9" * 5000, "9" * 3000, "\x1b[2J", "\ud800", "all"),
    *({"rule": "have"}, {"kind": "all", "parts": []}, ["^", "2", "99999999999"], ["and"]),
]


def _places(value):
    keys = range(len(value)) if isinstance(value, list) else value if type(value) is dict else ()
    for key in keys:
        yield value, key
        yield from _places(value[key])


def plausible(certificate, random):
    """A change that tends to leave it well formed, in the statement more often than not."""
    mutant = copy.deepcopy(certificate)
    for _ in range(random.choice([1, 1, 2])):
        places = list(_places(mutant["statement"] if random.random() < 0.6 else mutant))
        holder, key = random.choice([p for p in places if isinstance(p[0], list)] or places)
        old = holder[key]
        if isinstance(old, str):
            new = random.choice(next((kin for kin in _KIN if old in kin), _TERMS))
            if random.random() < 0.3:  # everywhere, so that the proof may still fit
                mutant = json.loads(json.dumps(mutant).replace(json.dumps(old), json.dumps(new)))
            else:
                holder[key] = new
        elif isinstance(holder, list) and random.random() < 0.5:
            del holder[key]
        else:
            other, its_key = random.choice(places)
            holder[key] = copy.deepcopy(random.choice([other[its_key], ["not", old]]))
    return mutant


def malformed(certificate, random):
    mutant = copy.deepcopy(certificate)
    places = list(_places(mutant))
    (holder, key), (other, its_key) = random.choice(places), random.choice(places)
    match random.randrange(6):
        case 0:
            del holder[key]
        case 1:
            holder[key] = copy.deepcopy(other[its_key])
        case 2:
            holder[key] = [holder[key]] * random.randint(1, 2)
        case _:
            holder[key] = copy.deepcopy(random.choice(_JUNK))
    return mutant


def corrupted(certificate, random):
    content = bytearray(json.dumps(certificate).encode())
    start = random.randrange(len(content))
    stop = random.choice([start, start + 1, start + 1, start + random.randrange(20), len(content)])
    content[start:stop] = random.choice(
        [b"", random.randbytes(1), *(bytes([b]) for b in b'"[]0-.')]
    )
    return bytes(content)
