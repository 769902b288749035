"""The textbook results on codes that the packing argument uses."""

from gamecert.paper import Textbook


class Coding(Textbook):
    SPHERE_PACKING = (
        "The sphere-packing bound for constant weight: words of k bits with ℓ ones, pairwise more "
        "than 4j apart, number at most C(k, ℓ)/(C(ℓ, j)·C(k − ℓ, j)), for j ≤ min(ℓ, k − ℓ)."
    )
    JOHNSON = (
        "Johnson's bound: words of k bits, pairwise at least d apart and all w away from one word, "
        "number at most kd/J, if J = 2w² − 2kw + kd > 0."
    )
    ELIAS = (
        "The Elias bound: words of k bits, pairwise at least d apart, number at most "
        "kd·2^k/(J·C(k, w)), for any whole w ≤ k/2 with J = 2w² − 2kw + kd > 0."
    )
