"""`gun46` and `gun46_double`. As in Golly, importing this switches to Life."""

from glife import _catalogue
from glife.base import *

rule()
globals().update(_catalogue.patterns("gplus.guns", "gun46"))
