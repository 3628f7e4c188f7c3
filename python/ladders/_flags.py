"""The keywords of each function. A test holds them to the command's flags."""

import os
from collections.abc import Iterable, Mapping
from typing import TypeAlias, TypedDict

# Text is as on the command line, such as "2.5M", "random" or "15rounds".
Number: TypeAlias = float | str
Values: TypeAlias = Number | Iterable[Number | tuple[int, ...]]
Texts: TypeAlias = str | Iterable[str]
Renames: TypeAlias = Texts | Mapping[str, str]
Path: TypeAlias = str | os.PathLike[str]


class Rules(TypedDict, total=False):
    players: Values | None
    start: Values | None
    positions: Values | None
    dice: Values | None
    end: Values | None
    again: Values | None
    again_on_stay: Values | None
    again_limit: Values | None
    again_penalty: Values | None
    enter: Values | None
    enter_move: Values | None
    capture: Values | None
    chains: Values | None
    max_rolls: Values | None
    again_on_ladder: Values | None
    finishers: Values | None
    other_dice: Values | None
    other_dice_from: Values | None
    ladder_chance: Values | None
    snake_chance: Values | None
    shields: Values | None
    rules: Path | Mapping[str, object] | None


class _Study(Rules, total=False):
    size: int | None
    skip_invalid: bool | None
    rename: Renames | None
    threads: int | None
    out: Path | None
    force: bool | None
    within: Number | None
    roll_seconds: float | None
    baseline: str | None
    title: str | None
    detail: bool | None
    require: Texts | None
    by: str | None
    where: Texts | None
    table: str | None
    sort: Texts | None
    top: int | None


class Simulate(_Study, total=False):
    games: Number | None
    seed: Number | None
    paired: bool | None
    precision: float | None
    kernel: str | None
    per_game: bool | None
    resume: bool | None
    shard: str | None


class Compare(Simulate, total=False):
    pass


class Solve(_Study, total=False):
    fraction: bool | None


class Odds(Rules, total=False):
    size: int | None
    skip_invalid: bool | None
    rename: Renames | None
    table: str | None
    squares: Values | None
    turns: int | None
    sort: Texts | None
    top: int | None
    out: Path | None
    force: bool | None


class Impact(Rules, total=False):
    size: int | None
    skip_invalid: bool | None
    rename: Renames | None
    add: bool | None
    from_: Values | None
    to: Values | None
    measure: str | None
    within: Number | None
    roll_seconds: float | None
    simulate: bool | None
    paired: bool | None
    games: Number | None
    seed: Number | None
    threads: int | None
    kernel: str | None
    sort: Texts | None
    top: int | None


class Check(Rules, total=False):
    size: int | None
    skip_invalid: bool | None
    rename: Renames | None


class Play(Rules, total=False):
    size: int | None
    skip_invalid: bool | None
    rename: Renames | None
    rolls: Values | None
    seed: Number | None
    game: Number | None
    paired: bool | None


class Design(Rules, total=False):
    turns: float | None
    sd: float | None
    tolerance: float | None
    require: Texts | None
    from_: Path | None
    changes: int | None
    printable: bool | None
    columns: int | None
    size: int | None
    rename: Renames | None
    jumps: int | None
    snakes: int | None
    ladders: int | None
    name: str | None
    within: Number | None
    roll_seconds: float | None
    games: Number | None
    seed: Number | None
    budget: Number | None
    threads: int | None


class Generate(TypedDict, total=False):
    count: Number | None
    size: int | None
    snakes: Values | None
    ladders: Values | None
    seed: Number | None


class Boards(TypedDict, total=False):
    size: int | None
    skip_invalid: bool | None
    rename: Renames | None
    chains: str | None
