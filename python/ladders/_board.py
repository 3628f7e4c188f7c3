"""Boards."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from ladders import _native
from ladders._call import call
from ladders._frames import to_frame

if TYPE_CHECKING:
    import pandas as pd

BoardLike: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Board | pd.DataFrame"


class Board:
    """A valid board, from a built-in name, a file, a dict or a data frame of jumps.

    `size` is for a source that gives none. In a notebook it shows as a picture.
    """

    def __init__(self, source: BoardLike = "classic", *, size: int | None = None) -> None:
        boards = call("boards", source, {"size": size}).boards
        if len(boards) != 1:
            raise _native.Error(f"that holds {len(boards)} boards; ladders.boards reads them all")
        self._native = boards[0]

    @classmethod
    def _of(cls, native: _native.Board) -> Board:
        board = cls.__new__(cls)
        board._native = native
        return board

    @property
    def name(self) -> str:
        """What results call it."""
        return self._native.name

    @property
    def size(self) -> int:
        """The last square."""
        return self._native.size

    @property
    def goal(self) -> int:
        """The square that wins."""
        return self._native.goal

    @property
    def jumps(self) -> pd.DataFrame:
        """Its snakes and ladders, in the columns `from`, `to` and `kind`."""
        return to_frame(self._native.jumps())

    def to_dict(self) -> dict[str, Any]:
        """All of it, in a form that can be edited and given as a board."""
        return dict(json.loads(self.to_json()))

    def to_json(self) -> str:
        """The text of a JSON board file."""
        return self._native.json()

    def to_toml(self) -> str:
        """The text of a TOML board file."""
        return self._native.toml()

    def to_svg(self) -> str:
        """A picture to print."""
        return self._native.svg()

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __reduce__(self) -> tuple[type[Board], tuple[dict[str, Any]]]:
        return (Board, (self.to_dict(),))

    def __repr__(self) -> str:
        return f"<Board {self.name!r} of {self.size} squares>"
