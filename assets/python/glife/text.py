"""Text as cells."""

import lifelens_link as _link

from glife import *


def make_text(string: str, font: str = "Snakial") -> pattern:
    """The font is "mono", which has all of ASCII, or "EA" or "Snakial", which have digits."""
    return pattern(_link.call("python.text", string, font))
