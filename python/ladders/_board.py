"""Boards."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from ladders import _native
from ladders._call import call
from ladders._frames import to_frame
from ladders._sources import sources
from ladders._watcher import SilentWatcher

if TYPE_CHECKING:
    import pandas as pd


class Frame(Protocol):
    """A data frame of pandas or polars."""

    @property
    def columns(self) -> Iterable[Any]: ...


BoardLike: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | Board | Frame"


class Board:
    """A valid board, from a built-in name, a file, a dict or a data frame of jumps.

    `size` is for a source that gives none, and `rename` for one with names of its own. In a
    notebook it shows as a picture.
    """

    def __init__(
        self,
        source: BoardLike = "classic",
        *,
        size: int | None = None,
        rename: Mapping[str, str] | None = None,
    ) -> None:
        boards = call("boards", sources("source", source), {"size": size, "rename": rename}).boards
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

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as a `.toml` or `.json` board file, or as an `.svg` picture."""
        writers = {".toml": self._native.whole_toml, ".json": self.to_json, ".svg": self.to_svg}
        writer = writers.get(Path(path).suffix.lower())
        if writer is None:
            raise _native.Error(f"{os.fspath(path)} must end in .toml, .json or .svg")
        Path(path).write_bytes(writer().encode())

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self._native == other._native

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __reduce__(self) -> tuple[Callable[[str], Board], tuple[str]]:
        return (_restore, (self.to_json(),))

    def __repr__(self) -> str:
        return f"<Board {self.name!r} of {self.size} squares>"


def _restore(text: str) -> Board:
    """A pickled board. It was valid under some policy for chains, and its warnings were given."""
    answer = call("boards", [("<pickle>", text)], {"chains": "once"}, SilentWatcher())
    return Board._of(answer.boards[0])
