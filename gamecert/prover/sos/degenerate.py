"""Ends a proof from a sum that is zero, but none of whose terms is known to be positive.

Then each term is zero, so one of its factors is: that leaves problems with fewer variables.
"""

from collections.abc import Callable, Sequence
from functools import partial

from gamecert.prover.sos.proofs import Fact, Multiple, Proof, Term, either, once, squeezed, surely
from gamecert.prover.sos.ring import Poly


def concluded(
    terms: Sequence[Term],
    multiples: Sequence[Multiple],
    refute: Callable[[list[Fact]], Proof | None],
) -> Proof | None:
    """`refute` is given equations, which it adds to what is known."""
    if any(term.strict for term in terms):
        return Proof(terms, multiples)
    options = [(term, _doubtful(term)) for term in terms]
    equations: dict[str, Fact] = {}
    for term, factors in options:
        if [p.total_degree() for p in factors] == [1] and str(factors[0]) not in equations:
            refuted = partial(_positive, terms, multiples, term)
            equations[str(factors[0])] = surely("=", factors[0], refuted)
    if equations:
        return refute(list(equations.values()))
    term, factors = min(options, key=lambda o: sum(4 ** p.total_degree() * len(p) for p in o[1]))
    if any(factor.total_degree() > 2 for factor in factors):
        return None

    def split(nonzero: list[Fact]) -> Proof | None:
        if len(nonzero) == len(factors):
            return _positive(terms, multiples, term, *nonzero)
        factor = factors[len(nonzero)]
        signs = [fact for fact, _ in term.factors if fact.polynomial in (factor, -factor)]

        def unless_positive(size: Poly, known: Sequence[Fact]) -> Proof | None:
            def side(fact: Fact) -> Proof | None:
                if fact.strict:
                    return split([*nonzero, fact])
                if not known:
                    return unless_positive(-size, [fact])
                return refute([squeezed(fact, known[0])])

            return either(Fact("<", size), side)

        return unless_positive(signs[0].polynomial if signs else factor, signs[:1])

    return split([])


def _doubtful(term: Term) -> list[Poly]:
    """The irreducible factors that may be zero."""
    bases = [fact.polynomial for fact, _ in term.factors if not fact.strict] + list(term.roots)
    return list({str(p): p for base in bases for p, _ in base.factor()[1]}.values())


def _positive(
    terms: Sequence[Term], multiples: Sequence[Multiple], term: Term, *nonzero: Fact
) -> Proof:
    """The contradiction, given a strict fact for each doubtful factor of the term."""
    product = Term(1, [(fact, power) for fact, power in term.factors if fact.strict])
    rest = term.value() / product.value()
    for fact in nonzero:
        while (division := divmod(rest, fact.polynomial))[1].is_zero():
            rest, product = division[0], product.times(once(fact))
    weight = rest.leading_coefficient()
    product = product.times(Term(abs(weight)))
    if weight < 0:
        return Proof([term, product])
    return Proof([product, *(other for other in terms if other is not term)], multiples)
