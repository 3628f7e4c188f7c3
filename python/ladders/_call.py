"""From Python's arguments to the words of a command."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ladders import _native
from ladders._watcher import Watcher


class Answer(NamedTuple):
    table: list[tuple[str, str, list[object]]] | None
    study: _native.Study | None
    boards: list[_native.Board]
    is_yes: bool
    notes: list[str]


def call(command: str, boards: Any, flags: Mapping[str, Any]) -> Answer:
    """Run a command in this process. `boards` is a board, several, or None."""
    if boards is None or _is_one_board(boards):
        boards = [] if boards is None else [boards]
    elif not (boards := list(boards)):
        raise _native.Error("the list of boards is empty")
    sources = [_source(board, number) for number, board in enumerate(boards, 1)]
    given = [_flag(name, value) for name, value in flags.items() if value is not None]
    with Watcher() as watcher:
        return Answer(*_native.run(command, sources, given, watcher), watcher.notes)


def _is_one_board(value: object) -> bool:
    is_frame = hasattr(value, "to_json")
    return is_frame or isinstance(value, (str, Mapping)) or not isinstance(value, Iterable)


def _source(board: Any, number: int) -> str | tuple[str, str]:
    """A name or a path as it is; anything else as JSON, for the command's own reader."""
    if isinstance(board, (str, os.PathLike)):
        return os.fsdecode(board)
    if isinstance(board, Mapping) or hasattr(board, "columns"):
        text = json.dumps(_plain(board))
    elif hasattr(board, "to_json"):
        text = board.to_json()
    else:
        raise TypeError(
            "a board is a name, a path, a dict, a Board or a data frame of jumps, "
            f"not {type(board).__name__}"
        )
    return (f"board-{number}.json", text)


def _plain(value: Any) -> Any:
    """The value in the types that JSON has."""
    if hasattr(value, "columns"):
        return json.loads(value.to_json(orient="records"))
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value


def _flag(keyword: str, value: Any) -> tuple[str, list[str], bool]:
    if keyword == "rules" and isinstance(value, Mapping):
        return ("rules-toml", [_rule_sets(value)], False)
    # A flag that is a Python keyword takes an underscore, as in from_.
    name = keyword.rstrip("_").replace("_", "-")
    is_run = isinstance(value, range) and value.step == 1 and len(value) > 1
    if is_run or isinstance(value, str) or not isinstance(value, Iterable):
        return (name, [_word(value)], False)
    return (name, [_word(item) for item in value], isinstance(value, tuple))


def _rule_sets(sets: Mapping[Any, Any]) -> str:
    """Named dicts of rules, or one dict of rules, as the file that `--rules` takes."""
    if not any(isinstance(rules, Mapping) for rules in sets.values()):
        sets = {"given": sets}
    lines = []
    for name, rules in sets.items():
        if not isinstance(rules, Mapping):
            raise _native.Error(f"rules[{name!r}] is not a dict of rules")
        lines.append(f"[{_quoted(name)}]")
        for rule, value in rules.items():
            if value is not None:
                lines.append(f"{_quoted(rule)} = {_quoted(','.join(_words_of_rule(value)))}")
    return "\n".join(lines)


def _words_of_rule(value: object) -> list[str]:
    return [_word(item) for item in value] if isinstance(value, list) else [_word(value)]


def _quoted(text: object) -> str:
    # A JSON string is a TOML string too, unless it splits a character in two escapes.
    return json.dumps(str(text), ensure_ascii=False)


def _word(value: object) -> str:
    if isinstance(value, range):
        return f"{value.start}-{value.stop - 1}" if value.step == 1 else str(value)
    if isinstance(value, tuple):
        return ":".join(map(_word, value))
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)
