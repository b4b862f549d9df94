"""The connection to lifelens, which has started this Python for one script.

A call is one line of JSON, and so is its reply. `src/script/python/protocol.rs` describes both.
"""

from __future__ import annotations

import json
import operator
import os
import select
import socket
import threading
import time
from typing import Any, Callable

#: Waking a sleeping process takes longer than most calls, so a reply is awaited actively for this long.
SPIN_SECONDS = 0.0002
#: `getcell` fetches a square of cells with a side of 2 to this power.
BLOCK_BITS = 4
#: Cells that were set are sent at the latest when their list has this many numbers.
MAX_UNSENT = 3 << 14
#: At most this many calls wait to be sent.
MAX_DEFERRED = 16

#: The calls that wait to be sent. They came before the `unsent` cells.
deferred: list[dict[str, str]] = []
#: x, y and state of each cell that has been set since the last call.
unsent: list[int] = []
#: The squares of cells that have been fetched since the last call that may have changed them.
blocks: dict[tuple[int, int], list[int]] = {}
#: `setcell` cannot fail within these: left, top, right, bottom and the number of states.
limits: list[int] = [0, 0, -1, -1, 0]

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=operator.index).encode
_decode = json.JSONDecoder().raw_decode
_lock = threading.RLock()


def _connect() -> socket.socket:
    port = os.environ.pop("LIFELENS_PORT", None)
    if port is not None:
        connection = socket.create_connection(("127.0.0.1", int(port)))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        connection.sendall(os.environ.pop("LIFELENS_SECRET").encode())
        return connection
    # The socket has come as standard input, which neither the script nor its children must read.
    connection = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return connection


_socket = _connect()
_sockets = [_socket]
if hasattr(os, "register_at_fork"):
    # The replies to two processes would be mixed up.
    os.register_at_fork(after_in_child=_socket.close)


def receive() -> Any:
    """The next line from lifelens."""
    deadline = time.perf_counter() + SPIN_SECONDS
    while not select.select(_sockets, (), (), 0)[0] and time.perf_counter() < deadline:
        pass
    parts = [_socket.recv(4096)]
    while not parts[-1].endswith(b"\n"):
        if not parts[-1]:
            os._exit(1)
        parts.append(_socket.recv(1 << 16))
    return _decode(b"".join(parts).decode())[0]


def ask(name: str, arguments: Any) -> Any:
    """Calls a function of lifelens that changes no cells."""
    with _lock:
        call_count = len(deferred)
        cell_count = len(unsent)
        request = _encode([name, arguments, deferred[:call_count], unsent[:cell_count]])
        del deferred[:call_count]
        del unsent[:cell_count]
        _socket.sendall(request.encode() + b"\n")
        outcome, value, new_limits = receive()
    if new_limits:
        limits[:] = new_limits
    if outcome == "error":
        raise RuntimeError(value)
    if outcome == "abort":
        # Golly ends a script in this way, and scripts tidy up when they catch it.
        raise KeyboardInterrupt(value)
    return value


def call(name: str, *arguments: Any) -> Any:
    """Calls any function of lifelens."""
    blocks.clear()
    return ask(name, arguments)


def may_defer() -> bool:
    """Whether a call can wait. It must keep its place among the cells, and must not be one that is shown at once."""
    return not unsent and len(deferred) < MAX_DEFERRED and limits[4] > 0


def defer(waiting_call: dict[str, str]) -> None:
    blocks.clear()
    deferred.append(waiting_call)


def function(name: str) -> Callable[..., Any]:
    """The function of lifelens that has this name."""

    def forward(*arguments: Any) -> Any:
        blocks.clear()
        return ask(name, arguments)

    forward.__name__ = forward.__qualname__ = name
    return forward
