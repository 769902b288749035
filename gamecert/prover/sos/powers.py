"""Removes a root by raising both sides of an inequality to a power."""

from collections.abc import Callable, Sequence

from gamecert.prover.sos.elimination import Roots
from gamecert.prover.sos.proofs import Fact, Proof, Term, consequence, either, once
from gamecert.prover.sos.ring import Poly, divide
from gamecert.prover.sos.signs import Signs


def by_powers(
    facts: Sequence[Fact],
    target: Fact,
    parts: tuple[Poly, Term],
    exponent: int,
    roots: Roots,
    refute: Callable[[list[Fact]], Proof | None],
) -> Proof | None:
    """The target is A + B·ρ, where `parts` are B and ρ. Compare the powers of A and B·ρ instead.

    There is a case for each choice of signs. The equations `roots` simplify the powers.
    """
    coefficient, root = parts
    definitions = [roots[variable][0] for variable in sorted(roots)]
    rest = target.polynomial - coefficient * root.value()
    others, signs = [fact for fact in facts if fact is not target], Signs(facts)

    def compared(smaller: Term, known: list[Fact]) -> Proof | None:
        """The target is larger − smaller."""
        low = smaller.value() * rest**0
        larger = consequence(target.relation, target.polynomial + low, [once(target), smaller])
        gap = larger.polynomial**exponent - low**exponent
        summands = [
            once(target).times(once(larger).power(exponent - 1 - k)).times(smaller.power(k))
            for k in range(exponent)
        ]
        quotients, reduced = divide(gap, [equation.polynomial for equation in definitions])
        multiples = [(-q, equation) for q, equation in zip(quotients, definitions, strict=True)]
        new = consequence(target.relation, reduced, summands, multiples)
        return refute([*others, *known, larger, new])

    def unless_positive(
        polynomial: Poly,
        negative: Callable[[Term, list[Fact]], Proof | None],
        positive: Callable[[list[Fact]], Proof | None],
    ) -> Proof | None:
        if size := signs.nonnegative(-polynomial):
            return negative(size, [])
        question = Fact("<", polynomial)
        return either(
            question, lambda f: positive([f]) if f is question else negative(once(f), [f])
        )

    return unless_positive(
        coefficient,
        lambda size, known: compared(size.times(root), known),
        lambda first: unless_positive(
            rest,
            lambda size, known: compared(size, first + known),
            lambda second: refute([*others, *first, *second]),
        ),
    )
