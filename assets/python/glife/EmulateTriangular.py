"""Runs a rule for triangles on squares.

With up to 16 states, each square is split along the diagonal from its top left, and holds n * upper + lower. With more,
the squares of a checkerboard each hold one triangle, and the live states of upper triangles follow those of lower ones.
"""

from __future__ import annotations

from glife import _icons
from glife.RuleTree import *

_LOWER, _UPPER = 0, 1

#: The square and the half of a lower triangle and of each of its neighbours, in the order of a transition. For an upper
#: triangle all is turned by half a circle.
_AROUND_LOWER = [
    ("C", _LOWER), ("C", _UPPER), ("S", _UPPER), ("W", _UPPER), ("E", _LOWER), ("SE", _UPPER), ("SE", _LOWER),
    ("S", _LOWER), ("SW", _UPPER), ("W", _LOWER), ("NW", _LOWER), ("NW", _UPPER), ("N", _LOWER),
]
_HALF_TURN = str.maketrans("NSEW", "SNWE")


class _SplitTree(RuleTree):
    """A tree in which each half of a square follows the first transition that fits it."""

    def __init__(self, states: int, neighbours: int, transitions: list) -> None:
        super().__init__(states * states, neighbours)
        self._states = states
        self._count = len(transitions)
        around_upper = [(square.translate(_HALF_TURN), 1 - half) for square, half in _AROUND_LOWER]
        for around in (_AROUND_LOWER, around_upper):
            for transition in transitions:
                given = dict(zip(around, transition[:-1]))
                self.add_rule([self._fitting(given, square) for square in TREE_INPUTS], transition[-1][0])

    def _fitting(self, given: dict, square: str) -> list[int]:
        lowers = given.get((square, _LOWER), range(self._states))
        uppers = given.get((square, _UPPER), range(self._states))
        return [self._states * upper + lower for upper in uppers for lower in lowers]

    def _next_state(self, state: int, fitting: int) -> int:
        upper, lower = divmod(state, self._states)
        fitting_lower = fitting & ((1 << self._count) - 1)
        return self._states * super()._next_state(upper, fitting - fitting_lower) + super()._next_state(
            lower, fitting_lower
        )


def TriangularTransitionsToRuleTree_SplittingMethod(
    neighborhood: str, n_states: int, transitions_list: list, rule_name: str
) -> None:
    neighbours = 8 if neighborhood == "triangularMoore" else 4
    _SplitTree(n_states, neighbours, transitions_list).write(tree_path(rule_name))


def TriangularTransitionsToRuleTree_CheckerboardMethod(
    neighborhood: str, n_states: int, transitions: list, rule_name: str
) -> None:
    def upper(states: list[int]) -> list[int]:
        return [state and state + n_states - 1 for state in states]

    tree = RuleTree(2 * n_states - 1, 4)
    anything = range(tree.numStates)
    for centre, first, second, third, output in transitions:
        tree.add_rule([centre, upper(second), upper(first), upper(third), anything], output[0])
        tree.add_rule([upper(centre), anything, third, first, second], upper(output)[0])
    tree.write(tree_path(rule_name))


def MakeTriangularIcons_SplittingMethod(
    n_states: int, colors: dict, force_background: bool, rule_name: str
) -> _icons.Sheet:
    def colour_at(state: int, x: float, y: float) -> _icons.Colour:
        upper, lower = divmod(state, n_states)
        return _icons.BLACK if x == y else colors.get(lower if y > x else upper, _icons.BLACK)

    return _icons.paint(n_states * n_states - 1, colour_at)


def MakeTriangularIcons_CheckerboardMethod(
    n_states: int, colors: dict, force_background: bool, rule_name: str
) -> _icons.Sheet:
    def colour_at(state: int, x: float, y: float) -> _icons.Colour:
        is_upper = state >= n_states
        is_inside = 2 * abs(x - 0.5) < (1 - y if is_upper else y)
        return colors[state - n_states + 1 if is_upper else state] if is_inside else _icons.BLACK

    return _icons.paint(2 * n_states - 2, colour_at)


def EmulateTriangular(neighborhood: str, n_states: int, transitions_list: list, input_filename: str) -> str:
    """Writes the rule file, and returns the rule's name."""
    rule_name = rule_name_of(input_filename) + "_emulated"
    colours = _icons.colours_beside(input_filename, n_states)
    if n_states <= 16:
        TriangularTransitionsToRuleTree_SplittingMethod(neighborhood, n_states, transitions_list, rule_name)
        icons = MakeTriangularIcons_SplittingMethod(n_states, colours, False, rule_name)
    elif n_states <= 128 and neighborhood == "triangularVonNeumann":
        TriangularTransitionsToRuleTree_CheckerboardMethod(neighborhood, n_states, transitions_list, rule_name)
        icons = MakeTriangularIcons_CheckerboardMethod(n_states, colours, False, rule_name)
    else:
        raise ValueError("triangularMoore may have at most 16 states, and triangularVonNeumann 128")
    ConvertTreeToRule(rule_name, _icons.icon_count(icons) + 1, icons)
    return rule_name
