"""A market's buyers and orders, as they are shown and as they are typed."""

from collections.abc import Sequence

from algorithms.market.guarantees import Scope
from algorithms.market.model import Market, Profile
from algorithms.market.names import buyer_names, order_index, order_name, positions, seller_names
from gamecert.core.errors import InputError
from gamecert.finite.names import Names
from gamecert.report.wording import counted, first_few


class MarketNames(Names):
    """Orders are named on demand, since there may be a million."""

    player_word = "buyer"

    def __init__(self, market: Market) -> None:
        self.players, self.sellers = list(buyer_names(market)), seller_names(market)

    def strategy(self, player: int, own: int) -> str:
        return order_name(self.sellers, own)

    def profile(self, profile: Sequence[int]) -> str:
        return first_few(f"{self.players[i]}: {self.strategy(i, s)}" for i, s in enumerate(profile))

    def heading(self, standing: Scope) -> str:
        buyers, sellers = counted(len(self.players), "buyer"), counted(len(self.sellers), "seller")
        return f"{buyers}, {sellers}, {standing.externality} externality"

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


def market_keys(names: MarketNames, standing: Scope) -> dict[str, object]:
    return {
        "buyers": names.players,
        "sellers": names.sellers,
        "externality": standing.externality,
        "broken_assumptions": list(map(vars, standing.violations)),
    }


def broken_assumptions(standing: Scope) -> list[str]:
    return [
        f"The paper assumes that {broken.assumption}, but {broken.place}."
        for broken in standing.violations
    ]
