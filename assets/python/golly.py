"""Golly's functions. They are those of Lua scripts, which lifelens carries out.

Only `setcell` and `getcell` do any work here, because scripts call them by the million.
"""

from __future__ import annotations

from operator import index as _index

import lifelens_link as _link
from lifelens_link import BLOCK_BITS as _BITS, MAX_UNSENT as _MAX_UNSENT
from lifelens_link import blocks as _blocks, limits as _limits, unsent as _unsent

_MASK = (1 << _BITS) - 1

globals().update({_name: _link.function(_name) for _name in _link.call("python.names", "golly")})


def setcell(x: int, y: int, state: int) -> None:
    left, top, right, bottom, states = _limits
    if not (left <= x <= right and top <= y <= bottom and 0 <= state < states):
        _link.call("setcell", x, y, state)
        return
    _unsent.extend((_index(x), _index(y), _index(state)))
    if _blocks:
        block = _blocks.get((x >> _BITS, y >> _BITS))
        if block:
            block[(y & _MASK) << _BITS | x & _MASK] = _index(state)
    if len(_unsent) >= _MAX_UNSENT:
        _link.ask("python.flush", ())


def getcell(x: int, y: int) -> int:
    left, top, right, bottom, _ = _limits
    if not (left <= x <= right and top <= y <= bottom):
        return _link.call("getcell", x, y)
    place = (x >> _BITS, y >> _BITS)
    block = _blocks.get(place)
    if block is None:
        if len(_blocks) > 1 << 16:
            _blocks.clear()
        block = _blocks[place] = _link.ask("python.block", (x & ~_MASK, y & ~_MASK, _MASK + 1))
    return block[(y & _MASK) << _BITS | x & _MASK]
