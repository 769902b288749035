"""How `game` and `sweep` put a market's buyers, orders and numbers into words."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from algorithms.market.guarantees import Scope
from algorithms.market.model import Market, Profile
from algorithms.market.names import buyer_names, order_index, order_name, positions, seller_names
from gamecert.core.errors import InputError
from gamecert.finite.solution import Solution
from gamecert.report import wording
from gamecert.report.block import Block
from gamecert.report.wording import SHOWN, counted, first_few, table_lines

WIDTH = 100


class Names:
    def __init__(self, market: Market) -> None:
        self.buyers, self.sellers = buyer_names(market), seller_names(market)

    def order(self, order: int) -> str:
        return order_name(self.sellers, order)

    def profile(self, profile: Profile) -> str:
        pairs = zip(self.buyers, profile, strict=True)
        return first_few(f"{buyer}: {self.order(order)}" for buyer, order in pairs)

    def block(self, heading: str, profile: Profile) -> Block:
        """A profile under a heading: on one line if it fits, and otherwise as a table."""
        rows = [
            [buyer, self.order(order)]
            for buyer, order in zip(self.buyers, profile[:SHOWN], strict=False)
        ]
        line = f"at {', '.join(map(': '.join, rows))}"
        if len(line) + 2 <= WIDTH and len(rows) == len(profile):
            return Block(heading, notes=[line])
        return Block(heading, [["buyer", "order"], *rows], more(len(profile) - SHOWN, "buyers"))

    def shape(self) -> str:
        return f"{counted(len(self.buyers), 'buyer')}, {counted(len(self.sellers), 'seller')}"

    def parse(self, start: str) -> Profile:
        """Orders by name or by index, between commas. A single order is every buyer's."""
        words = [word.strip() for word in start.split(",")]
        if len(words) not in (1, len(self.buyers)):
            raise InputError(
                f"--dynamics: give one order for all the buyers, or {len(self.buyers)} between "
                f"commas; found {len(words)}"
            )
        sellers, count = positions(self.sellers), 1 << len(self.sellers)

        def order(word: str) -> int:
            if word in sellers or not (word.isascii() and word.isdigit() and len(word) < 20):
                return order_index(sellers, word)
            if int(word) >= count:
                raise InputError(f"the orders run from 0 to {count - 1}, and {word} is not one")
            return int(word)

        try:
            return tuple(map(order, words)) * (len(self.buyers) // len(words))
        except InputError as error:
            raise InputError(f"--dynamics: {error}") from None


def number_text(value: Fraction) -> str:
    """As a fraction, unless a short decimal says the same more plainly."""
    if value.denominator > 100 and 10**8 % value.denominator == 0 and abs(value) < 10**8:
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return wording.number_text(value)


def count_text(count: int) -> str:
    return f"{count:,}" if count < 10**16 else number_text(Fraction(count))


def more(count: int, what: str) -> list[str]:
    return [f"... and {count_text(count)} more {what}"] if count > 0 else []


def wrae_answer(solution: Solution) -> dict[str, Fraction | None] | None:
    return {"best": solution.best_wrae, "worst": solution.worst_wrae} if solution.count else None


def block_lines(blocks: Iterable[Block]) -> list[str]:
    lines: list[str] = []
    for block in blocks:
        table = table_lines(list(map(list, block.rows))) if block.rows else []
        lines += ["", block.heading, *table, *(f"  {note}" for note in block.notes)]
    return lines[1:]


def broken_assumptions(standing: Scope) -> list[str]:
    return [
        f"The paper assumes that {broken.assumption}, but {broken.place}."
        for broken in standing.violations
    ]
