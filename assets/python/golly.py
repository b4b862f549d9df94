"""Golly's functions. They are those of Lua scripts, which lifelens carries out.

The few that scripts call by the million do some work here. A call that can neither fail nor return anything is sent
along with the next one, since the journey takes longer than the call.
"""

from __future__ import annotations

from array import array as _array
from binascii import b2a_base64 as _base64
from operator import index as _index
from typing import Any as _Any

import lifelens_link as _link
from lifelens_link import BLOCK_BITS as _BITS, MAX_UNSENT as _MAX_UNSENT
from lifelens_link import blocks as _blocks, limits as _limits, unsent as _unsent

_MASK = (1 << _BITS) - 1
#: No cell lies further out than this if its place and its offset each have 32 bits.
_FARTHEST = 1 << 32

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


def new(*arguments: _Any) -> None:
    if len(arguments) == 1 and isinstance(arguments[0], str) and _link.may_defer():
        _link.defer({"new": arguments[0]})
    else:
        _link.call("new", *arguments)


def putcells(*arguments: _Any) -> None:
    packed = _packed_for_putcells(*arguments) if len(arguments) in (1, 3) and _link.may_defer() else None
    if packed is None:
        _link.call("putcells", *arguments)
    else:
        _link.defer({"putcells": packed})


def _packed_for_putcells(cells: _Any, x: _Any = 0, y: _Any = 0) -> str | None:
    """The offset and the cells as 32-bit numbers in Base64, or None unless they are sure to fit the grid."""
    _, _, right, bottom, _ = _limits
    if min(right, bottom) < _FARTHEST or not isinstance(cells, list) or len(cells) % 2:
        return None
    try:
        numbers = _array("i", [x, y, *cells])
    except (TypeError, OverflowError):
        return None
    return _base64(numbers, newline=False).decode()
