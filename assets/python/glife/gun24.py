"""`gun24`, which fires to the south-east."""

from glife import *
from glife import _catalogue

globals().update(_catalogue.patterns("gplus.guns", "gun24"))
