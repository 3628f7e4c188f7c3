"""Plays and solves Snakes and Ladders, and gives the results as pandas data frames.

    >>> import ladders
    >>> study = ladders.solve("classic", end=["exact", "bounce"], players=range(2, 5))
    >>> len(study.summary)
    6

There is a function for each command. A keyword is one of its flags with `_` for `-`, and takes
what the flag takes. A list or a range gives several values, and a tuple such as
`positions=(0, 7)` one for each seat. A board is a name, a path, a dict, a `Board` or a data frame
of jumps. Bad input raises `Error`, and the command's warnings are `LaddersWarning`s.
"""

from ladders._board import Board
from ladders._commands import (
    boards,
    check,
    compare,
    design,
    generate,
    impact,
    load,
    odds,
    play,
    simulate,
    solve,
)
from ladders._native import VERSION, Error
from ladders._study import Study
from ladders._watcher import LaddersWarning

__version__ = VERSION
__all__ = [
    "Board",
    "Error",
    "LaddersWarning",
    "Study",
    "boards",
    "check",
    "compare",
    "design",
    "generate",
    "impact",
    "load",
    "odds",
    "play",
    "simulate",
    "solve",
]
