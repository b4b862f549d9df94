"""Runs a one-dimensional rule in every row."""

from __future__ import annotations

from glife.RuleTree import *


def EmulateOneDimensional(neighborhood: str, n_states: int, transitions: list, input_filename: str) -> str:
    """Writes the rule file, and returns the rule's name."""
    rule_name = rule_name_of(input_filename)
    write_tree(rule_name, n_states, ["C", "W", "E"], transitions)
    ConvertTreeToRule(rule_name, n_states, [])
    return rule_name
