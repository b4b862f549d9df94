"""Herschel conduits, named by the generations that they take, such as `hc64`."""

from glife import _catalogue
from glife.base import *

globals().update(_catalogue.conduits())
