"""Runs a rule on blocks of 2x2 cells, whose partition moves in each generation.

Each cell carries a mark of 0 or 1 beside its state, and state s with mark m is stored as 1 + 2s + m. State 0 is outside
the grid. The top-left cell of a block has another mark than the other three, which tells each cell its place.
"""

from __future__ import annotations

from glife import _icons
from glife.RuleTree import *

#: The cells of a block, in the order of a transition.
_CORNERS = [(0, 0), (1, 0), (0, 1), (1, 1)]

#: For each neighbourhood and each mark of a block's top-left cell: which of the block's cells is a top-left one in the
#: next generation, and its mark then.
_MOVES = {
    "Margolus": {0: ((1, 1), 0)},
    "square4_figure8v": {0: ((1, 1), 1), 1: ((1, 0), 0)},
    "square4_figure8h": {0: ((1, 1), 1), 1: ((0, 1), 0)},
    "square4_cyclic": {0: ((0, 1), 1), 1: ((1, 0), 0)},
}


def encode(s: list[int], b: int) -> list[int]:
    """The stored states of these states with this mark."""
    return [1 + 2 * state + b for state in s]


def _add(tree: RuleTree, moves: dict, block: list, outputs: list, may_lack: bool) -> None:
    """Adds a transition for each cell of a block. With `may_lack`, the block's other cells do not matter."""
    every_state = range(tree.numStates // 2)
    for mark, (next_corner, next_mark) in moves.items():
        for corner, output in zip(_CORNERS, outputs):
            inputs = []
            for step_x, step_y in TREE_INPUTS.values():
                x, y = corner[0] + step_x, corner[1] + step_y
                mark_there = mark if x % 2 == y % 2 == 0 else 1 - mark
                if (x, y) == corner or (x, y) in _CORNERS and not may_lack:
                    inputs.append(encode(block[_CORNERS.index((x, y))], mark_there))
                else:
                    inputs.append([0] + encode(every_state, mark_there))
            tree.add_rule(inputs, encode(output, next_mark if corner == next_corner else 1 - next_mark)[0])


def EmulateMargolus(neighborhood: str, n_states: int, transitions: list, input_filename: str) -> str:
    """Writes the rule file, and returns the rule's name."""
    rule_name = rule_name_of(input_filename)
    tree = RuleTree(2 * n_states + 1, 8)
    for transition in transitions:
        _add(tree, _MOVES[neighborhood], transition[:4], transition[4:], may_lack=False)
    # The marks must move on where no transition fits, too.
    for state in range(n_states):
        _add(tree, _MOVES[neighborhood], [[state]] * 4, [[state]] * 4, may_lack=True)
    tree.write(tree_path(rule_name))

    colours = {0: (70, 70, 90), **_icons.colours_beside(input_filename, n_states)}
    with open(golly.getdir("rules") + rule_name + ".colors", "w") as file:
        for state in range(n_states):
            for mark, brightness in enumerate([1.0, 0.7]):
                print("color =", *encode([state], mark), *(int(brightness * part) for part in colours[state]), file=file)
    ConvertTreeToRule(rule_name, tree.numStates, [])
    return rule_name
