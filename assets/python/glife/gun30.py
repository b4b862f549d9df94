"""`gun30`, `gun30_a` and `gun60`. As in Golly, importing this switches to Life."""

from glife import _catalogue
from glife.base import *

rule()
globals().update(_catalogue.patterns("gplus.guns", "gun30", "gun60"))
