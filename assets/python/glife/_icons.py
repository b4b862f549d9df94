"""Icons and colours, as a rule file holds them.

A *sheet* is rows of (red, green, blue), with the icons of states 1 and up side by side. Those of 31 pixels come first
if there are any, those of 15 below them, and those of 7 below those. All are as far apart as the largest.
"""

from __future__ import annotations

import colorsys
import os
import re
import string
from typing import Callable, List, Tuple

Colour = Tuple[int, int, int]
Sheet = List[List[Colour]]

BLACK = (0, 0, 0)
SIDES = (31, 15, 7)


def paint(count: int, colour_at: Callable[[int, float, float], Colour]) -> Sheet:
    """A sheet of so many icons. `colour_at` is given a state, and x and y from 0 to 1."""
    sheet = []
    for side in SIDES:
        places = [(pixel + 0.5) / side for pixel in range(side)]
        for y in places:
            row: list[Colour] = []
            for state in range(1, count + 1):
                row += [tuple(colour_at(state, x, y)) for x in places]
                row += [BLACK] * (SIDES[0] - side)
            sheet.append(row)
    return sheet


def is_in_hexagon(x: float, y: float) -> bool:
    """A hexagon that is sheared as the grid is, so that it touches six of its eight neighbours."""
    return abs(x - y) < 0.5


def sides_of(sheet: Sheet) -> tuple[int, ...]:
    return SIDES if len(sheet) >= sum(SIDES) else SIDES[1:]


def icon_count(sheet: Sheet) -> int:
    return len(sheet[0]) // sides_of(sheet)[0]


def mean_colour(sheet: Sheet, state: int) -> Colour:
    """The mean of what is not black in a state's largest icon."""
    side = sides_of(sheet)[0]
    pixels = [pixel for row in sheet[:side] for pixel in row[(state - 1) * side : state * side] if any(pixel)]
    return tuple(sum(channel) // len(pixels) for channel in zip(*pixels)) if pixels else BLACK


def as_xpm(sheet: Sheet, count: int) -> str:
    """The first so many icons, as one XPM image for each size."""
    colours = sorted({tuple(pixel) for row in sheet for pixel in row})
    letters = "." + string.ascii_uppercase
    codes = list(letters) if len(colours) <= len(letters) else [a + b for a in letters for b in letters]
    if len(colours) > len(codes):
        raise ValueError(f"the icons have {len(colours)} colours, and may have at most {len(codes)}")
    code_of = dict(zip(colours, codes))
    pitch = sides_of(sheet)[0]
    text = ""
    top = 0
    for side in sides_of(sheet):
        lines = [f"{side} {side * count} {len(colours)} {len(codes[0])}"]
        lines += ["%s c #%02X%02X%02X" % (code, *colour) for colour, code in code_of.items()]
        for left in range(0, count * pitch, pitch):
            for row in sheet[top : top + side]:
                lines.append("".join(code_of[tuple(pixel)] for pixel in row[left : left + side]))
        text += "\nXPM\n" + "".join(f'"{line}"\n' for line in lines)
        top += side
    return text


def colours_beside(table_path: str, states: int) -> dict[int, Colour]:
    """A colour for each live state, and any that the table's .colors file gives in their place."""
    colours = {}
    for state in range(1, states):
        # Steps of the golden ratio keep the hues of any number of states apart.
        channels = colorsys.hsv_to_rgb(0.618034 * state % 1, 0.7, 1)
        colours[state] = tuple(round(255 * channel) for channel in channels)
    path = os.path.splitext(table_path)[0] + ".colors"
    if os.path.isfile(path):
        with open(path, errors="replace") as file:
            for numbers in re.findall(r"^color\W+(\d+)\W+(\d+)\W+(\d+)\W+(\d+)", file.read(), re.MULTILINE):
                state, *channels = map(int, numbers)
                colours[state] = tuple(channels)
    return colours
