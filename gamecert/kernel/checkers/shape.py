"""All the data markets of one shape, as linear forms in their entries.

`g_i_a` is buyer i's gain from order a, and order 0 gains nothing. `e_i_j_a` is the loss that i's
order a causes j, and `e_i_j_a_b` is that loss when j has order b; symmetric markets have these for
i < j only. Gains are in [−1, 1], losses are not negative, and no buyer ever creates more than 1.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, permutations, product
from typing import Any, NamedTuple

Profile = tuple[int, ...]
Form = dict[int, int]
"""The coefficient of each entry, by its place in `Shape.names`. No coefficient is 0."""
Path = Sequence[tuple[Any, Any]]
"""A market whose entries are x + δ·y, for all small δ > 0. Pairs (x, y) compare as those do."""

EXTERNALITIES = ("independent", "symmetric", "joint")


class Row(NamedTuple):
    """form + constant ≥ 0, or > 0."""

    form: Form
    constant: int | Fraction = 0
    strict: bool = False


def combination(*terms: tuple[int, Form]) -> Form:
    total: Form = {}
    for weight, form in terms:
        for entry, coefficient in form.items():
            total[entry] = total.get(entry, 0) + weight * coefficient
    return {entry: coefficient for entry, coefficient in total.items() if coefficient}


def along(form: Form, path: Path) -> tuple[Any, Any]:
    value = slope = 0
    for entry, coefficient in form.items():
        value += coefficient * path[entry][0]
        slope += coefficient * path[entry][1]
    return value, slope


def moved(profile: Profile, buyer: int, order: int) -> Profile:
    return (*profile[:buyer], order, *profile[buyer + 1 :])


class Shape:
    """Utilities are multiplied by α's denominator, `scale`, which keeps their forms in integers."""

    def __init__(self, externality: str, buyers: int, orders: int, alpha: Fraction) -> None:
        self.buyers, self.orders = range(buyers), range(orders)
        self.profiles = list(product(self.orders, repeat=buyers))
        share, self.scale = alpha.as_integer_ratio()
        self.names: dict[str, int] = {}
        gains = [[{}, *({self._entry("g", i, a): 1} for a in self.orders[1:])] for i in self.buyers]
        self._gains = len(self.names)
        loss = {}
        for (i, j), a, b in product(permutations(self.buyers, 2), self.orders, self.orders):
            place = (j, i, b, a) if externality == "symmetric" and i > j else (i, j, a, b)
            loss[i, j, a, b] = self._entry("e", *place[: 3 if externality == "independent" else 4])
        self.gain: dict[Profile, Form] = {}
        self.loss: dict[Profile, Form] = {}
        self.welfare: dict[Profile, Form] = {}
        self.created: dict[Profile, list[Form]] = {s: [] for s in self.profiles}
        self.utility: dict[Profile, list[Form]] = {s: [] for s in self.profiles}
        for s in self.profiles:
            for i in self.buyers:
                created = {loss[i, j, s[i], s[j]]: 1 for j in self.buyers if j != i}
                suffered = {loss[j, i, s[j], s[i]]: 1 for j in self.buyers if j != i}
                terms = (
                    (self.scale, gains[i][s[i]]),
                    (-share, created),
                    (share - self.scale, suffered),
                )
                self.created[s].append(created)
                self.utility[s].append(combination(*terms))
            self.gain[s] = combination(*((1, gains[i][s[i]]) for i in self.buyers))
            self.loss[s] = combination(*((1, created) for created in self.created[s]))
            self.welfare[s] = combination((1, self.gain[s]), (-1, self.loss[s]))

    def _entry(self, *parts: object) -> int:
        return self.names.setdefault("_".join(map(str, parts)), len(self.names))

    def ranges(self) -> dict[str, Row]:
        """What puts a market within the model. That a single loss is at most 1 follows from it."""
        rows = {}
        for name, entry in self.names.items():
            rows[f"low {name}"] = Row({entry: 1}, int(entry < self._gains))
            rows[f"high {name}"] = Row({entry: -1}, 1)
        names = list(self.names)
        for form in {tuple(form) for forms in self.created.values() for form in forms}:
            if len(form) > 1:
                rows[f"high {'+'.join(names[k] for k in form)}"] = Row(dict.fromkeys(form, -1), 1)
        return rows

    def deviations(self, profile: Profile) -> list[tuple[int, int]]:
        return [(i, a) for i in self.buyers for a in self.orders if a != profile[i]]

    def lead(self, buyer: int, first: Profile, second: Profile) -> Form:
        """How much the buyer prefers the first profile to the second."""
        return combination((1, self.utility[first][buyer]), (-1, self.utility[second][buyer]))

    def regret(self, optimum: Profile, profile: Profile) -> Form:
        return combination((1, self.welfare[optimum]), (-1, self.welfare[profile]))

    def potential(self, share: Fraction) -> dict[Profile, Form] | None:
        """The total gain less `share` of the total loss, times a positive number; or None, unless
        in every market each deviation changes that by just what the buyer gains."""
        top, bottom = share.as_integer_ratio()
        forms = {
            s: combination((bottom, self.gain[s]), (-top, self.loss[s])) for s in self.profiles
        }
        for i in self.buyers:
            rests: dict[Profile, Form] = {}
            for s in self.profiles:
                rest = combination((self.scale, forms[s]), (-bottom, self.utility[s][i]))
                if rests.setdefault(moved(s, i, 0), rest) != rest:
                    return None
        return forms

    def pairs(self) -> Iterator[tuple[Profile, Profile]]:
        """Every two profiles, up to renumbering the buyers and each buyer's orders other than 0.

        A renumbering maps the markets of a shape to themselves, and keeps utilities and welfare.
        """
        kinds = [
            kind for kind in ((0, 0), (0, 1), (1, 0), (1, 1), (1, 2)) if kind[1] in self.orders
        ]
        for chosen in combinations_with_replacement(kinds, len(self.buyers)):
            yield tuple(a for a, _ in chosen), tuple(b for _, b in chosen)

    def equilibria(self, path: Path) -> Iterable[Profile]:
        stable = self.profiles
        for i in self.buyers:
            values = {s: along(self.utility[s][i], path) for s in self.profiles}
            best = {
                s: max(values[moved(s, i, a)] for a in self.orders) for s in values if s[i] == 0
            }
            stable = [s for s in stable if values[s] == best[moved(s, i, 0)]]
        return stable
