"""The functions that lifelens adds to Golly's. They are those of the table `lifelens` in Lua."""

import lifelens_link as _link

globals().update({_name: _link.function("lifelens." + _name) for _name in _link.call("python.names", "lifelens")})

version: str = _link.call("python.version")
