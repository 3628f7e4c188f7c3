"""From Python's arguments to the words of a command."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ladders import _native
from ladders._sources import Source
from ladders._watcher import Watcher


class Answer(NamedTuple):
    table: list[tuple[str, str, list[object]]] | None
    study: _native.Study | None
    boards: list[_native.Board]
    is_yes: bool
    notes: list[str]


def call(
    command: str, boards: list[Source], flags: Mapping[str, Any], watcher: Watcher | None = None
) -> Answer:
    """Run a command in this process."""
    given = [_flag(name, value) for name, value in flags.items() if value is not None]
    with watcher or Watcher() as watching:
        return Answer(*_native.run(command, boards, given, watching), watching.notes)


def _flag(keyword: str, value: Any) -> tuple[str, list[str], bool]:
    if keyword == "rules" and isinstance(value, Mapping):
        return ("rules-toml", [_rule_sets(value)], False)
    # A flag that is a Python keyword takes an underscore, as in from_.
    name = keyword.rstrip("_").replace("_", "-")
    if isinstance(value, Mapping):
        return (name, [f"{old}={new}" for old, new in value.items()], False)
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
