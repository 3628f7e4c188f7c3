"""A function for each command."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from ladders import _native
from ladders._board import Board, BoardLike
from ladders._call import Answer, call
from ladders._frames import to_frame
from ladders._sources import sources
from ladders._study import Study
from ladders._watcher import Watcher

if TYPE_CHECKING:
    import pandas as pd
    from typing_extensions import Unpack

    from ladders import _flags

_Function = TypeVar("_Function", bound=Callable[..., object])


def _with_help(function: _Function) -> _Function:
    """Add the command's own help for each flag to the docstring."""
    lines = [
        textwrap.fill(f"{name.replace('-', '_')}: {text}", 96, subsequent_indent="    ")
        for name, text in _native.flags(function.__name__)
    ]
    keywords = textwrap.indent("\n".join(lines), "    ")
    function.__doc__ = f"{function.__doc__}\n\nKeywords:\n{keywords}"
    return function


def _frame(command: str, board: object, flags: Mapping[str, Any]) -> pd.DataFrame:
    answer = call(command, sources("board", board), flags)
    frame = to_frame(answer.table or [])
    frame.attrs["notes"] = answer.notes
    return frame


@_with_help
def simulate(board: BoardLike | None = None, **flags: Unpack[_flags.Simulate]) -> Study:
    """Play one scenario."""
    return Study(call("simulate", sources("board", board), flags))


@_with_help
def compare(
    boards: BoardLike | Iterable[BoardLike] | None = None, **flags: Unpack[_flags.Compare]
) -> Study:
    """Play every combination of some boards and rules."""
    return Study(call("compare", sources("boards", boards), flags))


@_with_help
def solve(
    boards: BoardLike | Iterable[BoardLike] | None = None, **flags: Unpack[_flags.Solve]
) -> Study:
    """Give the exact figures of every combination of some boards and rules."""
    return Study(call("solve", sources("boards", boards), flags))


@_with_help
def odds(board: BoardLike | None = None, **flags: Unpack[_flags.Odds]) -> pd.DataFrame:
    """Give a table of exact odds from every square."""
    return _frame("odds", board, flags)


@_with_help
def impact(board: BoardLike | None = None, **flags: Unpack[_flags.Impact]) -> pd.DataFrame:
    """Give what each jump does to the game, a row for each."""
    return _frame("impact", board, flags)


@_with_help
def check(board: BoardLike | None = None, **flags: Unpack[_flags.Check]) -> pd.DataFrame:
    """Give the traps, the unreachable squares and the shortest game, a row for each board."""
    return _frame("check", board, flags)


@_with_help
def play(board: BoardLike | None = None, **flags: Unpack[_flags.Play]) -> pd.DataFrame:
    """Play one game, with a row for each roll."""
    return _frame("play", board, flags)


@_with_help
def design(board: BoardLike | None = None, **flags: Unpack[_flags.Design]) -> Board:
    """Search for a board, or for the least change to `board`. A near miss comes with a warning."""
    given: dict[str, Any] = dict(flags)
    answer = call("design", sources("board", given.pop("from_", board)), given)
    if not answer.boards:
        raise _native.Error("no board was found")
    return Board._of(answer.boards[0])


@_with_help
def generate(**flags: Unpack[_flags.Generate]) -> list[Board]:
    """Make random boards."""
    return [Board._of(board) for board in call("generate", [], flags).boards]


@_with_help
def boards(source: BoardLike | None = None, **flags: Unpack[_flags.Boards]) -> list[Board]:
    """Read every board of a file, a folder or a data frame; by default, the built-in ones."""
    return [Board._of(board) for board in call("boards", sources("source", source), flags).boards]


def load(folder: str | os.PathLike[str]) -> Study:
    """Open what `Study.save` or the command's `--out` wrote."""
    with Watcher() as watcher:
        study, passed = _native.load(folder, watcher)
    return Study(Answer(None, study, [], passed, watcher.notes))
