"""The shapes that a rule file can ask for by name, as XPM."""

from __future__ import annotations

from typing import Callable

from glife import _icons


def _shape(is_inside: Callable[[float, float], bool], count: int = 1) -> str:
    sheet = _icons.paint(count, lambda _, x, y: (255, 255, 255) if is_inside(x, y) else _icons.BLACK)
    return _icons.as_xpm(sheet, count)


def _triangle_colour(state: int, x: float, y: float) -> _icons.Colour:
    """State 1 has the lower triangle, state 2 the upper one, and state 3 both."""
    is_lit = state & 1 and y > x or state & 2 and y < x
    return (255, 255, 255) if is_lit else _icons.BLACK


circles: str = _shape(lambda x, y: (x - 0.5) ** 2 + (y - 0.5) ** 2 < 0.2)
diamonds: str = _shape(lambda x, y: abs(x - 0.5) + abs(y - 0.5) < 0.45)
hexagons: str = _shape(_icons.is_in_hexagon)
triangles: str = _icons.as_xpm(_icons.paint(3, _triangle_colour), 3)
