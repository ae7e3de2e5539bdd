from itertools import product

import numpy as np
import pytest

from lifereplay.kernels import InputError, World


def is_accepted(size, partners):
    try:
        World.create("switchboard", size=size, matching=partners)
    except InputError:
        return False
    return True


def test_only_the_three_pairings_of_four_cells_are_accepted():
    others = [cell ^ 1 for cell in range(12)]
    choices = product(range(11, 17), repeat=4)
    accepted = [last for last in choices if is_accepted(4, [*others, *last])]
    assert accepted == [(13, 12, 15, 14), (14, 15, 12, 13), (15, 14, 13, 12)]


@pytest.mark.parametrize("cell", [0, 32767, 32768, 39999])
def test_one_wrong_partner_is_found_anywhere_on_a_large_board(cell):
    partners = np.arange(40000)[::-1].copy()
    assert is_accepted(200, partners)
    partners[cell] ^= 1
    assert not is_accepted(200, partners)
