"""Rectangles, patterns and transformations, under the names that Golly's Python scripts use.

Scripts import all of this with a star, and rely on getting the three modules below with it.
"""

from __future__ import annotations

import sys
import time

import golly

# The arguments of clear, advance, flip and rotate.
inside, outside = 0, 1
left_right, top_bottom, up_down = 0, 1, 1
clockwise, anticlockwise = 0, 1

# The arguments of setcursor.
draw, pick, select, move, zoomin, zoomout = "Draw", "Pick", "Select", "Move", "Zoom In", "Zoom Out"

# Matrices, by rows.
identity = (1, 0, 0, 1)
flip = (-1, 0, 0, -1)
flip_x = (-1, 0, 0, 1)
flip_y = (1, 0, 0, -1)
swap_xy = (0, 1, 1, 0)
swap_xy_flip = (0, -1, -1, 0)
rcw = (0, -1, 1, 0)
rccw = (0, 1, -1, 0)


class rect(list):
    """[x, y, width, height] with names for its sides, or [] for no rectangle."""

    def __init__(self, R: list[int] | tuple[int, ...] = ()) -> None:
        super().__init__(R)
        self.empty = not self
        if self.empty:
            return
        if len(self) != 4:
            raise TypeError("a rect is [x, y, width, height] or []")
        self.x, self.y, self.wd, self.ht = self
        self.left, self.top, self.width, self.height = self
        if min(self.width, self.height) <= 0:
            raise ValueError("a rect's width and height must be above 0")
        self.right = self.x + self.width - 1
        self.bottom = self.y + self.height - 1

    def visible(self) -> bool:
        """Whether all of it is in view."""
        return golly.visrect([self.x, self.y, self.wd, self.ht])


class pattern(list):
    """A cell list. `p + q` joins two, `p(x, y, A)` transforms one, and `p[n]` is its generation n."""

    def __init__(self, P: list[int] | str = "", x0: int = 0, y0: int = 0, A: tuple = identity) -> None:
        """Takes a cell list as it is, or transforms the cells of RLE or of rows of dots and stars."""
        if not isinstance(P, (list, str)):
            raise TypeError("a pattern is made from a cell list or a string")
        super().__init__(golly.parse(P, x0, y0, *A) if P and isinstance(P, str) else P)
        self._generations: dict[int, pattern] = {}

    def __add__(self, q: list[int]) -> pattern:
        return pattern(golly.join(self, q))

    def __call__(self, x: int, y: int, A: tuple = identity) -> pattern:
        return pattern(golly.transform(self, x, y, *A))

    def __getitem__(self, N: int) -> pattern:
        return self.evolve(N)

    def translate(self, x: int, y: int) -> pattern:
        return self(x, y)

    def apply(self, A: tuple) -> pattern:
        return self(0, 0, A)

    def evolve(self, N: int) -> pattern:
        """Generation N under the current rule. It is remembered, and later ones start from it."""
        if N < 0:
            raise ValueError("a pattern cannot evolve backwards")
        if N == 0:
            return self
        if N not in self._generations:
            nearest = max((known for known in self._generations if known < N), default=0)
            self._generations[N] = pattern(golly.evolve(self.evolve(nearest), N - nearest))
        return self._generations[N]

    def put(self, x: int = 0, y: int = 0, A: tuple = identity) -> None:
        golly.putcells(self, x, y, *A)

    def display(self, title: str = "untitled", x: int = 0, y: int = 0, A: tuple = identity) -> None:
        """Replaces the current layer's cells, and fits the view to them."""
        golly.new(title)
        self.put(x, y, A)
        golly.fit()
        golly.setcursor(zoomin)

    def save(self, fn: str, desc: str | None = None) -> None:
        """Writes RLE. As in Golly, the description is left out."""
        golly.store(self, fn)


def rule(s: str = "B3/S23") -> None:
    golly.setrule(s)


def description(s: str) -> None:
    for line in s.split("\n"):
        print("#D", line)


def compose(S: tuple, T: tuple) -> tuple:
    """The transformation (x, y, A) that does S and then T."""
    x, y, (a, b, c, d) = S
    shift_x, shift_y, (xx, xy, yx, yy) = T
    matrix = (xx * a + xy * c, xx * b + xy * d, yx * a + yy * c, yx * b + yy * d)
    return (shift_x + xx * x + xy * y, shift_y + yx * x + yy * y, matrix)


def load(fn: str) -> pattern:
    return pattern(golly.load(fn))


def getminbox(patt: list[int]) -> rect:
    """The smallest rectangle around all cells of a list, dead ones included."""
    numbers = list(patt)
    width = 3 if len(numbers) % 2 else 2
    ys = numbers[1::width]
    xs = numbers[0::width][: len(ys)]
    if not ys:
        raise ValueError("a pattern without cells has no box")
    return rect([min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1])


def validint(s: str) -> bool:
    """Whether the text is a whole number, which may have a sign and commas."""
    digits = s.replace(",", "")
    return (digits[1:] if digits.startswith(("+", "-")) else digits).isdigit()


def getposint() -> tuple[int, int]:
    x, y = golly.getpos()
    return int(x), int(y)


def setposint(x: int, y: int) -> None:
    golly.setpos(str(x), str(y))


def getstring(prompt: str) -> str:
    return golly.getstring(prompt)
