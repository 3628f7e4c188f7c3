"""Progress, notes and warnings of a call."""

from __future__ import annotations

import os
import sys
import time
import warnings
from typing import TYPE_CHECKING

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

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._show("")

    def progress(self, phase: str, done: int, total: int) -> None:
        is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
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
        if line != self._shown:
            print(line.ljust(len(self._shown)), end="\r", file=sys.stderr, flush=True)
            self._shown = line
