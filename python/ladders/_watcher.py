"""Progress, notes and warnings of a call."""

from __future__ import annotations

import os
import sys
import time
import warnings
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from typing_extensions import Self

# A call that ends sooner shows no progress.
_DELAY_SECONDS = 0.5
_PACKAGE = os.path.dirname(__file__)


class LaddersWarning(UserWarning):
    """What the command would print as a warning."""


class Watcher:
    """Shows a line of progress at a terminal or in a notebook, and clears it on leaving."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self._began = time.monotonic()
        self._shown = ""
        self._display: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._show("")

    def progress(self, phase: str, done: int, total: int) -> None:
        is_watched = _is_in_notebook() or (sys.stderr and sys.stderr.isatty())
        if is_watched and time.monotonic() - self._began > _DELAY_SECONDS:
            self._show(f"{done / total:.0%} of {total:,} {phase}" if total else phase)

    def message(self, is_warning: bool, text: str) -> None:
        if not is_warning:
            self.notes.append(text)
            return
        self._show("")
        # The warning names the caller's line, however deep in the package it arose.
        frame, level = sys._getframe(), 1
        while frame.f_back and os.path.dirname(frame.f_code.co_filename) == _PACKAGE:
            frame, level = frame.f_back, level + 1
        warnings.warn(text, LaddersWarning, stacklevel=level)

    def _show(self, line: str) -> None:
        if line == self._shown:
            return
        if _is_in_notebook():
            # A notebook keeps all that is printed, but only the last state of a display.
            content = {"text/plain": line} if line else {}
            if self._display is None:
                display = sys.modules["IPython.display"].display
                self._display = display(content, raw=True, display_id=True)
            else:
                self._display.update(content, raw=True)
        else:
            print(line.ljust(len(self._shown)), end="\r", file=sys.stderr, flush=True)
        self._shown = line


class SilentWatcher(Watcher):
    """For work that the caller did not ask for, such as pickling."""

    def progress(self, phase: str, done: int, total: int) -> None:
        pass

    def message(self, is_warning: bool, text: str) -> None:
        pass


def _is_in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return "IPython.display" in sys.modules and hasattr(ipython and ipython.get_ipython(), "kernel")
