"""Builds rule trees, and turns them into rule files in the user's rule folder.

Scripts import all of this with a star, and rely on getting `golly` and `os` with it.
"""

from __future__ import annotations

import os
import re
from typing import Callable, Iterable, Sequence

import golly

from glife import _icons


class _Nodes:
    """The distinct nodes of a tree. A node's height is the number of inputs that are still to be read at it."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[int, ...], int] = {}

    def number(self, height: int, branches: Iterable[int]) -> int:
        node = (height, *branches)
        return self._numbers.setdefault(node, len(self._numbers))

    def write(self, states: int, neighbours: int, filename: str) -> None:
        lines = [f"num_states={states}", f"num_neighbors={neighbours}", f"num_nodes={len(self._numbers)}"]
        lines += [" ".join(map(str, node)) for node in self._numbers]
        _save(filename, "\n".join(lines) + "\n")


class RuleTree:
    """A list of transitions, of which the first that fits decides. Where none fits, the cell stays as it is."""

    def __init__(self, numStates: int, numNeighbors: int) -> None:
        self.numStates = numStates
        self.numNeighbors = numNeighbors
        self._outputs: list[int] = []
        #: For each input and state, a bit for each transition that accepts the state there.
        self._accepting = [[0] * numStates for _ in range(numNeighbors + 1)]

    def add_rule(self, inputs: Sequence[Iterable[int]], output: int) -> None:
        """`inputs` lists the states that fit at C, S, E, W and N, and with 8 neighbours then at SE, SW, NE and NW."""
        bit = 1 << len(self._outputs)
        self._outputs.append(output)
        for accepting, states in zip(self._accepting, inputs):
            for state in states:
                accepting[state] |= bit

    def write(self, filename: str) -> None:
        nodes = _Nodes()
        known: dict[tuple[int, int], int] = {}

        def node(height: int, fitting: int) -> int:
            if (height, fitting) not in known:
                narrowed = [fitting & accepting for accepting in self._accepting[height - 1]]
                if height == 1:
                    branches = [self._next_state(state, left) for state, left in enumerate(narrowed)]
                else:
                    branches = [node(height - 1, left) for left in narrowed]
                known[height, fitting] = nodes.number(height, branches)
            return known[height, fitting]

        node(self.numNeighbors + 1, (1 << len(self._outputs)) - 1)
        nodes.write(self.numStates, self.numNeighbors, filename)

    def _next_state(self, state: int, fitting: int) -> int:
        """What a cell becomes, given a bit for each transition that fits."""
        first = (fitting & -fitting).bit_length() - 1
        return self._outputs[first] if fitting else state


def MakeRuleTreeFromTransitionFunction(
    numStates: int, numNeighbors: int, f: Callable[[list[int]], int], filename: str
) -> None:
    """`f` is given the states at N, W, E, S and C. With 8 neighbours, NW, NE, SW and SE come before those."""
    nodes = _Nodes()

    def node(states: list[int]) -> int:
        height = numNeighbors + 1 - len(states)
        below = f if height == 1 else node
        return nodes.number(height, [int(below(states + [state])) for state in range(numStates)])

    node([])
    nodes.write(numStates, numNeighbors, filename)


def ReplaceTreeSection(rulepath: str, newtree: str) -> None:
    """Gives a rule file another tree, and keeps its other sections."""
    section = f"@TREE\n\n{newtree}\n"
    text, count = re.subn(r"^@TREE.*?(?=^@|\Z)", lambda _: section, _read(rulepath), flags=re.MULTILINE | re.DOTALL)
    _save(rulepath, text if count else f"{text}\n{section}")


def ConvertTreeToRule(rule_name: str, total_states: int, icon_pixels: _icons.Sheet) -> None:
    """Joins NAME.tree, any NAME.colors and a sheet of icons into NAME.rule. If that exists, only its tree changes."""
    stem = golly.getdir("rules") + rule_name
    tree = _read(stem + ".tree")
    has_colours = os.path.isfile(stem + ".colors")
    if os.path.isfile(stem + ".rule"):
        ReplaceTreeSection(stem + ".rule", tree)
    else:
        colours = re.sub(r"(?m)^(color|gradient)[ \t=]*", "", _read(stem + ".colors")) if has_colours else ""
        icons = ""
        if icon_pixels:
            colours += _colours_of_icons(icon_pixels, total_states)
            icons = _icons.as_xpm(icon_pixels, min(_icons.icon_count(icon_pixels), total_states - 1))
        sections = {"TREE": tree, "COLORS": colours, "ICONS": icons}
        body = "".join(f"\n@{name}\n\n{text}" for name, text in sections.items() if text)
        _save(stem + ".rule", f"@RULE {rule_name}\n{body}")
    os.remove(stem + ".tree")
    if has_colours:
        os.remove(stem + ".colors")


def ConvertRuleTableTransitionsToRuleTree(
    neighborhood: str, n_states: int, transitions: list[list[list[int]]], input_filename: str
) -> str:
    """Writes the rule file of a table for the Moore or von Neumann neighbourhood, and returns the rule's name."""
    order = {"vonNeumann": "C N E S W", "Moore": "C N NE E SE S SW W NW"}[neighborhood]
    rule_name = rule_name_of(input_filename)
    write_tree(rule_name, n_states, order.split(), transitions)
    ConvertTreeToRule(rule_name, n_states, [])
    return rule_name


#: The inputs of `RuleTree.add_rule`, each with its step to the right and down.
TREE_INPUTS = {
    "C": (0, 0), "S": (0, 1), "E": (1, 0), "W": (-1, 0), "N": (0, -1),
    "SE": (1, 1), "SW": (-1, 1), "NE": (1, -1), "NW": (-1, -1),
}


def rule_name_of(table_path: str) -> str:
    return os.path.splitext(os.path.basename(table_path))[0]


def tree_path(rule_name: str) -> str:
    return golly.getdir("rules") + rule_name + ".tree"


def write_tree(rule_name: str, states: int, order: list[str], transitions: list[list[list[int]]]) -> None:
    """Writes the tree of transitions whose inputs come in this order. A neighbour that is not named does not matter."""
    neighbours = 8 if any(len(name) == 2 for name in order) else 4
    tree = RuleTree(states, neighbours)
    for transition in transitions:
        given = dict(zip(order, transition))
        tree.add_rule([given.get(name, range(states)) for name in TREE_INPUTS], transition[-1][0])
    tree.write(tree_path(rule_name))


def _colours_of_icons(sheet: _icons.Sheet, states: int) -> str:
    """Grey icons take their states' colours, and so give none. An icon too many is the colour of state 0."""
    if all(len(set(pixel)) == 1 for row in sheet for pixel in row):
        return ""
    count = _icons.icon_count(sheet)
    colours = {state: _icons.mean_colour(sheet, state) for state in range(1, min(count + 1, states))}
    if count >= states:
        colours[0] = sheet[0][-1]
    return "".join("%d %d %d %d\n" % (state, *colour) for state, colour in sorted(colours.items()))


def _read(path: str) -> str:
    with open(path, encoding="utf-8", errors="surrogateescape") as file:
        return file.read()


def _save(path: str, text: str) -> None:
    """Replaces a file in one step, so that a script that is stopped leaves no half of a rule."""
    with open(path + ".part", "w", encoding="utf-8", errors="surrogateescape") as file:
        file.write(text)
    os.replace(path + ".part", path)
