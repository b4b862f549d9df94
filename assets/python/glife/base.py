"""Well-known objects of Life, such as `block`, `glider` and `eater`."""

from glife import *
from glife import _catalogue

globals().update(_catalogue.patterns("gplus.objects", ""))
