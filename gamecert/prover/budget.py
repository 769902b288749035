"""A limit on search that counts work and not time, so that every machine gets the same verdict."""


class GaveUp(Exception):
    """The search found neither a proof nor a counterexample."""


class Budget:
    """One unit is roughly a millisecond."""

    def __init__(self, units: int) -> None:
        self._left = units

    def spend(self, units: int) -> None:
        self._left -= units
        if self._left < 0:
            raise GaveUp("the search reached its limit")
