"""From the boards that a caller gives to what the command's reader takes.

Nothing is judged here. A name or a path stays as it is, and any other value becomes JSON with all
that it holds, so that it is read by the same rules as a file.
"""

from __future__ import annotations

import json
import math
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ladders import _native

Source: TypeAlias = str | tuple[str, str]
"""A name or a path, or what messages call a value and its JSON."""

# A dict with data frames under these keys is one board. Any other dict of them is a workbook.
_KEYS_OF_SQUARES = {"jumps", "snakes", "chutes", "ladders", "miss_turns", "roll_again"}


def sources(argument: str, value: Any) -> list[Source]:
    """The sources of a board, of several, or of None. `argument` is the caller's name for it."""
    if value is None:
        return []
    if not _is_several(value):
        return [_source(argument, value)]
    several = [_source(f"{argument}[{index}]", board) for index, board in enumerate(value)]
    if not several:
        raise _native.Error(f"{argument} is empty")
    return several


def _is_board(value: object) -> bool:
    return isinstance(getattr(value, "_native", None), _native.Board)


def _is_frame(value: object) -> bool:
    return hasattr(type(value), "columns")


def _is_pandas_series(value: object) -> bool:
    return hasattr(type(value), "iloc") and not _is_frame(value)


def _is_several(value: Any) -> bool:
    if _is_pandas_series(value):
        # A series may also be one board: its ends by their starts, or a row with its keys.
        if value.index.dtype.kind in "iu" and all(isinstance(item, str) for item in value):
            return True
        return all(_is_board(item) or isinstance(item, (Mapping, os.PathLike)) for item in value)
    return isinstance(value, Iterable) and not (
        _is_frame(value) or isinstance(value, (str, Mapping))
    )


def _source(argument: str, board: Any) -> Source:
    if isinstance(board, str):
        return board
    if isinstance(board, os.PathLike):
        # `Path("./vintage")` drops the dot that tells a file from the built-in board.
        path = os.fsdecode(board)
        could_be_name = not os.path.dirname(path) and "." not in path
        return os.path.join(os.curdir, path) if could_be_name else path
    if _is_board(board):
        return (f"<{argument}: {board.name}>", board.to_json())
    if not (isinstance(board, Mapping) or _is_frame(board) or _is_pandas_series(board)):
        raise TypeError(
            f"{argument} must be a name, a path, a dict, a Board or a data frame of jumps, "
            f"not {type(board).__name__}"
        )
    plain: Any
    if _is_workbook(board):
        plain = {"sheets": {str(name): _sheet(frame) for name, frame in board.items()}}
    else:
        plain = _records(board) if _is_frame(board) else _entries(board)
    name = plain.get("name") if isinstance(plain, dict) else None
    return (f"<{argument}: {name}>" if name else f"<{argument}>", json.dumps(plain))


def _is_workbook(value: object) -> bool:
    """Whether it is what `read_excel` gives for all sheets."""
    return (
        isinstance(value, Mapping)
        and all(_is_frame(frame) for frame in value.values())
        and not {str(key).lower() for key in value} <= _KEYS_OF_SQUARES
    )


def _plain(value: Any) -> Any:
    """The value in the types that JSON has."""
    if value is None or isinstance(value, (str, int)):
        return value
    if _is_missing(value):
        return None
    if isinstance(value, float):
        return value
    if _is_board(value):
        return value.to_dict()
    if _is_frame(value):
        return _records(value)
    if isinstance(value, Mapping):
        return _entries(value)
    if isinstance(value, Iterable):
        return [_plain(item) for item in value]
    # numpy's numbers have `item`. A date or a decimal goes as its text.
    return _plain(value.item()) if hasattr(value, "item") else str(value)


def _is_missing(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    is_nan = isinstance(value, float) and math.isnan(value)
    return is_nan or (pandas is not None and (value is pandas.NA or value is pandas.NaT))


def _entries(value: Any) -> dict[str, Any]:
    return _map([str(key) for key, _ in value.items()], [item for _, item in value.items()])


def _map(keys: list[str], values: Iterable[Any]) -> dict[str, Any]:
    entries = {key: _plain(value) for key, value in zip(keys, values, strict=True)}
    if len(entries) < len(keys):
        repeated = next(key for key in keys if keys.count(key) > 1)
        raise _native.Error(f"the column or key {repeated!r} is given twice; keep one")
    return entries


def _table(frame: Any) -> tuple[list[Any] | None, Iterable[Iterable[Any]]]:
    """The names of a pandas or polars frame's columns, unless they only count, and its rows."""
    if not hasattr(frame, "itertuples"):
        return list(frame.columns), frame.iter_rows()
    # An index may name the boards, unless it only numbers the rows or repeats a column.
    index = frame.index
    if index.name is not None or index.dtype.kind not in "iu":
        levels = [level for level, name in enumerate(index.names) if name not in frame.columns]
        frame = frame.reset_index(level=levels) if levels else frame
    names = list(frame.columns)
    rows = frame.itertuples(index=False, name=None)
    return (None if names == list(range(len(names))) else names), rows


def _records(frame: Any) -> list[Any]:
    names, rows = _table(frame)
    if names is None:
        return [_plain(row) for row in rows]
    keys = [str(name) for name in names]
    return [_map(keys, row) for row in rows]


def _sheet(frame: Any) -> list[Any]:
    """The rows that the sheet had. Its first became the names, whatever it held."""
    names, rows = _table(frame)
    cells = [_plain(row) for row in rows]
    if names is None:
        return cells
    is_made_up = [str(name).startswith(("Unnamed: ", "__UNNAMED__")) for name in names]
    first = [None if made_up else name for name, made_up in zip(names, is_made_up, strict=True)]
    return [_plain(first), *cells]
