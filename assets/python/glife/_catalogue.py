"""The patterns of Lua's gplus, which Python's scripts know in the same places and phases."""

from __future__ import annotations

import lifelens_link

from glife import pattern


def patterns(module: str, *beginnings: str) -> dict[str, pattern]:
    """The patterns of a module of gplus whose names begin in one of these ways."""
    found = lifelens_link.call("python.patterns", module)
    return {name: pattern(cells) for name, cells in found.items() if name.startswith(beginnings)}


def conduits() -> dict[str, pattern]:
    """The Herschel conduits. The `transform` of each tells where it leaves the Herschel."""
    found = patterns("gplus.objects", "hc")
    for name, conduit in found.items():
        x, y, matrix = lifelens_link.call("python.transform", name)
        conduit.transform = (x, y, tuple(matrix))
    return found
