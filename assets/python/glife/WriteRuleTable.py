"""Writes transitions as a .table file."""

from __future__ import annotations


def WriteRuleTable(neighborhood: str, n_states: int, transitions: list, output_filename: str) -> None:
    """Each transition has a list of states for each of its entries."""
    # A variable that is used twice in a line is bound, so each column has variables of its own.
    variables: dict[tuple, str] = {}
    rows = []
    for transition in transitions:
        entries = []
        for column, states in enumerate(transition):
            if len(states) == 1:
                entries.append(str(states[0]))
            else:
                entries.append(variables.setdefault((column, tuple(states)), f"v{len(variables)}"))
        rows.append(",".join(entries))
    lines = [f"n_states:{n_states}", f"neighborhood:{neighborhood}", "symmetries:none"]
    lines += ["var %s={%s}" % (name, ",".join(map(str, states))) for (_, states), name in variables.items()]
    with open(output_filename, "w") as file:
        file.write("\n".join(lines + rows) + "\n")
