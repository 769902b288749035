"""The names of buyers, sellers and orders."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches

from algorithms.market.model import Market, Profile
from gamecert.core.errors import InputError
from gamecert.core.exact import excerpt
from gamecert.finite.names import Names

NOTHING = "none"


class MarketNames(Names):
    """Orders are named on demand, since there may be a million."""

    player_word = "buyer"

    def __init__(self, market: Market) -> None:
        self.players, self.sellers = list(buyer_names(market)), seller_names(market)

    def strategy(self, player: int, own: int) -> str:
        return order_name(self.sellers, own)

    def profile(self, profile: Sequence[int]) -> str:
        parts = [f"{self.players[i]}: {self.strategy(i, s)}" for i, s in enumerate(profile[:8])]
        return ", ".join(parts) + f" and {len(profile) - 8:,} more" * (len(profile) > 8)

    def is_ambiguous(self, start: str) -> bool:
        return False

    def parse(self, start: str) -> Profile:
        """Orders by name or by index, between commas. A single order is every buyer's."""
        words, buyers = [word.strip() for word in start.split(",")], len(self.players)
        if len(words) not in (1, buyers):
            raise InputError(
                f"give one order for all the buyers, or {buyers} between commas; found {len(words)}"
            )
        sellers, count = positions(self.sellers), 1 << len(self.sellers)

        def order(word: str) -> int:
            if word in sellers or not (word.isascii() and word.isdigit() and len(word) < 20):
                return order_index(sellers, word)
            if int(word) >= count:
                raise InputError(f"the orders run from 0 to {count - 1}, and {word} is not one")
            return int(word)

        return tuple(map(order, words)) * (buyers // len(words))


def buyer_names(market: Market) -> Sequence[str]:
    return market.buyer_names or numbered("buyer", len(market.buyers))


def seller_names(market: Market) -> Sequence[str]:
    sellers = (len(market.orders) - 1).bit_length()
    return market.seller_names or numbered("seller", sellers)


def numbered(word: str, count: int) -> list[str]:
    return [f"{word}{number}" for number in range(1, count + 1)]


def order_name(sellers: Sequence[str], order: int) -> str:
    return "+".join(name for bit, name in enumerate(sellers) if order >> bit & 1) or NOTHING


def order_index(sellers: Mapping[str, int], name: str) -> int:
    """The order called `name`: "none", or sellers joined by "+" in any order."""
    if name.strip() == NOTHING:
        return 0
    bits = [look_up(sellers, part.strip(), "seller") for part in name.split("+")]
    if len(set(bits)) < len(bits):
        raise InputError(f"{excerpt(name)} names a seller twice")
    return sum(1 << bit for bit in bits)


def positions(names: Sequence[str]) -> dict[str, int]:
    return {name: position for position, name in enumerate(names)}


def look_up(known: Mapping[str, int], name: object, kind: str) -> int:
    """The position of a name. An unknown one is an error that suggests the nearest."""
    if isinstance(name, str) and name in known:
        return known[name]
    folded = {candidate.casefold(): candidate for candidate in known}
    close = get_close_matches(str(name).casefold()[:200], folded, n=1)
    hint = f"did you mean {excerpt(folded[close[0]])}?" if close else ""
    choices = ", ".join(map(excerpt, list(known)[:6])) + (", ..." if len(known) > 6 else "")
    raise InputError(f"unknown {kind} {excerpt(name)}; {hint or f'expected one of {choices}'}")
