"""Reads a .table file into lists that a script can work on. It also takes the neighbourhoods that are only emulated."""

from __future__ import annotations

import itertools
import re
from typing import Iterator, Sequence

import golly


def permu2(xs: Sequence) -> Iterator[list]:
    """Each distinct order of the items."""
    if not xs:
        yield []
    for place, item in enumerate(xs):
        if item not in xs[:place]:
            for rest in permu2([*xs[:place], *xs[place + 1 :]]):
                yield [item, *rest]


def _ring(size: int, turns: int, mirror: list[int] | None = None) -> list[list[int]]:
    """The orders of a transition whose neighbours form a ring, under so many turns and perhaps a mirror."""
    rings = [[(place + turn * size // turns) % size for place in range(size)] for turn in range(turns)]
    if mirror:
        rings += [[ring[place] for place in mirror] for ring in rings]
    return [[0, *(place + 1 for place in ring), size + 1] for ring in rings]


def _ring_symmetries(size: int, turns: dict[str, int], mirrored: dict[str, int]) -> dict[str, list[list[int]]]:
    mirror = [-place % size for place in range(size)]
    plain = {name: _ring(size, count) for name, count in {"none": 1, "permute": 1, **turns}.items()}
    return {**plain, **{name: _ring(size, count, mirror) for name, count in mirrored.items()}}


def _triangle_symmetries() -> dict[str, list[list[int]]]:
    """The three neighbours across the edges form one ring, and the other nine a second."""

    def order(turn: int, is_mirrored: bool) -> list[int]:
        edges = [(turn + (-place if is_mirrored else place)) % 3 for place in range(3)]
        others = [(3 * turn + (8 - place if is_mirrored else place)) % 9 for place in range(9)]
        return [0, *(1 + place for place in edges), *(4 + place for place in others), 13]

    turned = [order(turn, False) for turn in range(3)]
    mirrored = [order(turn, True) for turn in range(3)]
    return {"none": turned[:1], "permute": turned[:1], "rotate": turned, "rotate_reflect": turned + mirrored}


def _block_symmetries() -> dict[str, list[list[int]]]:
    """A block's four inputs and its four outputs are rearranged alike."""
    same, across, down = [0, 1, 2, 3], [1, 0, 3, 2], [2, 3, 0, 1]
    turned = [same]
    for _ in range(3):
        turned.append([turned[-1][place] for place in (2, 0, 3, 1)])
    orders = {
        "none": [same],
        "reflect_horizontal": [same, across],
        "reflect_vertical": [same, down],
        "rotate4": turned,
        "rotate4reflect": turned + [[across[place] for place in order] for order in turned],
        "permute": list(permu2(same)),
    }
    return {name: [order + [place + 4 for place in order] for order in orders[name]] for name in orders}


#: For each neighbourhood and symmetry, the orders in which a transition's entries also hold.
SupportedSymmetries: dict[str, dict[str, list[list[int]]]] = {
    "vonNeumann": _ring_symmetries(4, {"rotate4": 4}, {"reflect_horizontal": 1, "rotate4reflect": 4}),
    "Moore": _ring_symmetries(
        8, {"rotate4": 4, "rotate8": 8}, {"reflect_horizontal": 1, "rotate4reflect": 4, "rotate8reflect": 8}
    ),
    "hexagonal": _ring_symmetries(6, {"rotate2": 2, "rotate3": 3, "rotate6": 6}, {"rotate6reflect": 6}),
    "oneDimensional": _ring_symmetries(2, {"reflect": 2}, {}),
    "triangularVonNeumann": _ring_symmetries(3, {"rotate": 3}, {"rotate_reflect": 3}),
    "triangularMoore": _triangle_symmetries(),
}
#: The neighbourhoods in which `permute` means every order of the neighbours, which are too many to list.
PermuteLater: list[str] = list(SupportedSymmetries)
for _name in ["Margolus", "square4_figure8v", "square4_figure8h", "square4_cyclic"]:
    SupportedSymmetries[_name] = _block_symmetries()


class _TableReader:
    def __init__(self) -> None:
        self.settings = {"n_states": "0", "neighborhood": "", "symmetries": "none"}
        self.variables: dict[str, tuple[int, ...]] = {}
        #: The keys are the transitions so far, in order.
        self.transitions: dict[tuple, None] = {}

    def read_line(self, line: str) -> None:
        words = re.findall(r"[^\s,:={}]+", line)
        if not words:
            return
        if words[0] in self.settings:
            self.settings[words[0]] = words[1]
        elif words[0] == "var":
            self.variables[words[1]] = tuple(state for word in words[2:] for state in self.states_of(word))
        else:
            self.add_transition(words if "," in line else list(words[0]))

    def states_of(self, word: str) -> tuple[int, ...]:
        return self.variables[word] if word in self.variables else (int(word),)

    def add_transition(self, entries: list[str]) -> None:
        neighbourhood = self.settings["neighborhood"]
        symmetry = self.settings["symmetries"]
        orders = SupportedSymmetries.get(neighbourhood, {}).get(symmetry)
        if not orders:
            raise ValueError(f"there is no neighbourhood '{neighbourhood}' with the symmetry '{symmetry}'")
        if len(entries) != len(orders[0]):
            raise ValueError(f"a transition has {len(orders[0])} entries, and not {len(entries)}")
        # A variable that is used twice has the same value in both places.
        bound = [name for name in self.variables if entries.count(name) > 1]
        for values in itertools.product(*(self.variables[name] for name in bound)):
            value_of = dict(zip(bound, values))
            written = [(value_of[entry],) if entry in value_of else self.states_of(entry) for entry in entries]
            if symmetry == "permute" and neighbourhood in PermuteLater:
                variants = ([written[0], *ring, written[-1]] for ring in permu2(written[1:-1]))
            else:
                variants = ([written[place] for place in order] for order in orders)
            self.transitions.update(dict.fromkeys(map(tuple, variants)))


def ReadRuleTable(filename: str) -> tuple[int, str, list[list[list[int]]]]:
    """The number of states, the neighbourhood and the transitions, with symmetries and bound variables written out.

    A transition has a list of states for each of its entries.
    """
    reader = _TableReader()
    with open(filename, encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, 1):
            try:
                reader.read_line(line.split("#")[0])
            except (ValueError, IndexError) as error:
                golly.exit(f"line {number} of {filename}: {error}")
    transitions = [[list(entry) for entry in transition] for transition in reader.transitions]
    return int(reader.settings["n_states"]), reader.settings["neighborhood"], transitions
