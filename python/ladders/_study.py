"""The results of `simulate`, `compare` and `solve`."""

from __future__ import annotations

import copyreg
import os
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ladders import _native
from ladders._board import Board
from ladders._call import Answer
from ladders._frames import to_frame
from ladders._watcher import SilentWatcher, Watcher

if TYPE_CHECKING:
    import pandas as pd

# The columns of a summary that a notebook shows.
_HEADLINES = ("scenario", "finish_share", "turns_mean", "turns_p50", "turns_p90", "rolls_mean")
_HEADLINES_IF_GIVEN = ("first_seat_share", "minutes_mean", "within_share", "meets")


class Study:
    """A data frame for each result file, as an attribute: `summary`, `histogram` and so on.

    `tables` names them. Each is made when it is first read. A study can be copied and pickled.
    """

    notes: list[str]
    """What the command would print as notes, such as a rule that had no effect."""

    passed: bool
    """False where the command would exit with 1, as when a scenario fails `require`."""

    def __init__(self, answer: Answer) -> None:
        if answer.study is None:
            raise _native.Error("the run was stopped before it had results")
        self._native, self._shown = answer.study, answer.table
        self._frames: dict[str, pd.DataFrame] = {}
        self.notes, self.passed = answer.notes, answer.is_yes

    @property
    def tables(self) -> list[str]:
        """The names of its data frames."""
        return self._native.names()

    @property
    def layouts(self) -> list[Board]:
        """Its boards. `boards` is the table that describes them."""
        return [Board._of(board) for board in self._native.boards()]

    def board(self, name: str) -> Board:
        """The board that its tables call `name`."""
        # The tables tell two boards of one name apart, as `Sea` and `Sea#2`.
        boards = dict(zip(self["boards"]["board"], self._native.boards(), strict=True))
        if name not in boards:
            first = ", ".join(map(repr, list(boards)[:10]))
            raise KeyError(f"this study has no board {name!r}; its first are {first}")
        return Board._of(boards[name])

    @cached_property
    def shown(self) -> pd.DataFrame:
        """What the command would print as CSV, after `table`, `where`, `by`, `sort` and `top`."""
        return self.summary if self._shown is None else to_frame(self._shown)

    def report(self) -> str:
        """The HTML of `report.html`."""
        with Watcher() as watcher:
            return self._native.report(watcher)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write what `--out` writes. `force` is the command's `--force`."""
        with Watcher() as watcher:
            self._native.save(folder, force, watcher)

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._frames:
            with Watcher() as watcher:
                self._frames[name] = to_frame(self._native.table(name, watcher))
        return self._frames[name]

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"this study has no {name}; its tables are {self.tables}")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def _headlines(self) -> pd.DataFrame:
        shown = self.shown
        if not set(_HEADLINES) <= set(shown):
            return shown
        given = [name for name in _HEADLINES_IF_GIVEN if name in shown]
        return shown[[*_HEADLINES, *(name for name in given if shown[name].notna().any())]]

    def _repr_html_(self) -> str:
        boards = self._native.boards()
        picture = boards[0].svg() if len(boards) == 1 else ""
        table = self._headlines().to_html(index=False, max_rows=30)
        return f'<div style="max-width: 24em">{picture}</div>{table}'

    def __repr__(self) -> str:
        return self._headlines().to_string(index=False, max_rows=30)


def _pickle(study: _native.Study) -> tuple[Callable[..., _native.Study], tuple[bytes]]:
    """A study is pickled as its `run.json`, which holds all of it and which later releases read."""
    with tempfile.TemporaryDirectory() as folder:
        study.save(folder, False, SilentWatcher())
        return (_restore, (Path(folder, "run.json").read_bytes(),))


def _restore(record: bytes) -> _native.Study:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.json").write_bytes(record)
        return _native.load(folder, SilentWatcher())[0]


copyreg.pickle(_native.Study, _pickle)
