"""Runs a hexagonal rule on squares, of which those to the north-east and south-west do not count."""

from __future__ import annotations

from glife import _icons
from glife.RuleTree import *


def HexagonalTransitionsToRuleTree(neighborhood: str, n_states: int, transitions: list, rule_name: str) -> None:
    write_tree(rule_name, n_states, ["C", "N", "E", "SE", "S", "W", "NW"], transitions)


def MakePlainHexagonalIcons(n_states: int, rule_name: str) -> _icons.Sheet:
    return _icons.paint(n_states - 1, lambda _, x, y: (255, 255, 255) if _icons.is_in_hexagon(x, y) else _icons.BLACK)


def EmulateHexagonal(neighborhood: str, n_states: int, transitions: list, input_filename: str) -> str:
    """Writes the rule file, and returns the rule's name."""
    rule_name = rule_name_of(input_filename)
    HexagonalTransitionsToRuleTree(neighborhood, n_states, transitions, rule_name)
    ConvertTreeToRule(rule_name, n_states, MakePlainHexagonalIcons(n_states, rule_name))
    return rule_name
