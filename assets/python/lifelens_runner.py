"""Runs one script for lifelens, and tells it how the script ended."""

from __future__ import annotations

import io
import linecache
import os
import re
import sys
import threading
import time
import traceback
from typing import Any

import lifelens_link as link

OWN_FOLDER = os.path.dirname(os.path.abspath(__file__))

#: What Python 3 says about the things that only Python 2 has.
PYTHON_2_ERRORS = re.compile(
    r"Missing parentheses in call to|multiple exception types must be parenthesized|leading zeros in decimal"
    r"|name '(xrange|raw_input|unicode|unichr|long|basestring|reduce|cmp|execfile)' is not defined"
    r"|no attribute '(has_key|iteritems|iterkeys|itervalues|maxint)'"
    r"|cannot import name '(lower|upper|join|split|replace|strip|izip|imap|ifilter)'"
    r"|No module named '(cPickle|cStringIO|StringIO|urllib2|Tkinter|ConfigParser|Queue)'"
)
#: The lines of Python 2 of which Python 3 says only that their syntax is wrong.
PYTHON_2_LINES = re.compile(r"^\s*(print|exec) +[^( =]|^\s*(except|raise) +[\w.]+ *,|<>|`|\b\d+L\b|\bur['\"]")


class Console(io.RawIOBase):
    """The console of the window, as a file."""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        link.ask("python.write", [bytes(data).decode(errors="replace")])
        return len(data)


def leave_with_parent(process_id: int) -> None:
    """Ends a script that no longer calls lifelens, if that has been killed."""
    if sys.platform == "win32":
        # Windows goes on naming a parent that has ended.
        import _winapi

        _winapi.WaitForSingleObject(_winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process_id), _winapi.INFINITE)
    else:
        parent = os.getppid()
        while os.getppid() == parent:
            time.sleep(1)
    os._exit(1)


def place_of(error: BaseException) -> str:
    """The innermost line of the user's own code, as 'file:line: '."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{os.path.basename(error.filename)}:{error.lineno}: "
    libraries = (OWN_FOLDER, os.path.dirname(os.__file__), "<frozen")
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if not frame.filename.startswith(libraries):
            return f"{os.path.basename(frame.filename)}:{frame.lineno}: "
    return ""


def words_of(error: BaseException) -> str:
    is_syntax = isinstance(error, SyntaxError)
    cause = f"{type(error).__name__}: {error.msg if is_syntax else error}"
    if PYTHON_2_ERRORS.search(cause) or is_syntax and PYTHON_2_LINES.search(error.text or ""):
        return f"this script is written for Python 2, and only Python 3 scripts run ({cause})"
    return cause


def run(code: str, filename: str) -> str | None:
    """Returns the error that the script ended with, if any."""
    linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
    try:
        # As in Golly, the script starts with no globals, so its `__name__` is not "__main__".
        exec(compile(code, filename, "exec", dont_inherit=True), {})
    except KeyboardInterrupt:
        return None
    except SystemExit as error:
        return f"{place_of(error)}the script exited with {error.code}" if error.code else None
    except BaseException as error:
        return place_of(error) + words_of(error)
    return None


def main() -> None:
    start = link.receive()
    if start["has_console"]:
        sys.stdout = sys.stderr = io.TextIOWrapper(io.BufferedWriter(Console()), "utf-8", "replace", "\n", True)
    sys.argv = [start["filename"]]
    sys.path.insert(1, os.getcwd())
    threading.Thread(target=leave_with_parent, args=[start["process_id"]], daemon=True).start()
    fault = run(start["code"], start["filename"])
    try:
        sys.stdout.flush()
    finally:
        link.ask("python.end", [fault])


if __name__ == "__main__":
    main()
