"""A loop of four conduits. `gun256_full` fires four ways, and `gun256` has eaters in three of them."""

from glife.herschel import *


def _turned(part: pattern, *turns: tuple) -> pattern:
    return sum((part.apply(turn) for turn in turns), pattern())


gun256_full: pattern = herschel(9, 0) + _turned(hc64(9, 0), identity, rcw, flip, rccw)
gun256: pattern = (gun256_full + _turned(eater(4, -16, rccw), identity, rccw, flip)).translate(-25, -12)
