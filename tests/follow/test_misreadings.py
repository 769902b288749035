"""Code that is easy to misread has CPython's value and errors, or is refused."""

import copy
from dataclasses import dataclass

import numpy as np
import pytest

from gamecert.claims import CannotFollow, Nat
from tests.follow.every_n import compare, followed


def agrees(function):
    assert compare(function, number=float, size=Nat, strict=False, rounds=6)


def is_refused(function):
    with pytest.raises(CannotFollow, match=r"test_misreadings.py, line \d+"):
        followed(function)


@dataclass
class Gamma:
    shape: float = 1.0
    scale: float = 1.0


@pytest.mark.parametrize("copied", [copy.copy, copy.deepcopy])
def test_an_object_with_a_shape_is_no_array(copied):
    agrees(lambda n, g, x: copied(Gamma(x, x)).scale + copied(np.array([x]))[0])
