"""Python hands over all that it was given."""

from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import ladders

pytestmark = pytest.mark.filterwarnings("error::ladders.LaddersWarning")

LONG = {"board": ["a", "a", "b"], "size": [30, 30, 40], "from": [3, 17, 4], "to": [22, 4, 14]}
EXPECTED = [
    {"name": "a", "size": 30, "jumps": [[3, 22], [17, 4]]},
    {"name": "b", "size": 40, "jumps": [[4, 14]]},
]


def read(source, **flags):
    return [board.to_dict() for board in ladders.boards(source, **flags)]


def test_a_named_index_is_a_column():
    frame = pd.DataFrame(LONG)
    assert read(frame.set_index("board")) == EXPECTED
    assert read(frame.set_index(["board", "from"])) == EXPECTED
    assert read(frame.set_index("board", drop=False)) == EXPECTED
    assert read(frame.set_index("board").rename_axis("set"), rename={"set": "board"}) == EXPECTED


def test_an_unnamed_index_that_may_name_boards_gets_a_warning():
    frames = {name: rows[["from", "to"]] for name, rows in pd.DataFrame(LONG).groupby("board")}
    with pytest.warns(ladders.LaddersWarning) as caught:
        read(pd.concat(frames), size=40)
    assert any("level_0=board" in str(warning.message) for warning in caught)


def test_polars_frames_and_gaps_are_read():
    assert read(pl.DataFrame(LONG)) == EXPECTED
    merged = {**LONG, "board": ["a", None, "b"], "size": [30, None, 40]}
    assert read(pl.DataFrame(merged)) == read(pd.DataFrame(merged)) == EXPECTED
    assert read(pd.DataFrame(merged).convert_dtypes()) == EXPECTED
    assert read(pd.DataFrame([(4, 14)]), size=40)[0]["jumps"] == [[4, 14]]


def test_the_dict_of_read_excel_is_a_workbook():
    # read_excel takes a sheet's first row for the names, also where it is a setting.
    sheets = {
        "Read me": pd.DataFrame({"Our boards": ["Ask before printing"]}),
        "a": pd.DataFrame([["to", "from"], [22, 3], [4, 17]], columns=["size", 30]),
        "b": pd.DataFrame({"Unnamed: 0": [None], "size": [40], "from": [4], "to": [14]}),
    }
    assert read(sheets) == EXPECTED
    halves = {"snakes": pd.DataFrame(LONG).iloc[1:2, 2:], "ladders": pd.DataFrame([(3, 22)])}
    assert read(halves, size=30)[0]["jumps"] == EXPECTED[0]["jumps"]


def test_a_series_of_boards_keeps_their_special_squares():
    boards = [
        ladders.Board({"name": "x", "size": 30, "jumps": [], "miss_turns": [7]}),
        ladders.Board({"name": "y", "size": 30, "jumps": [], "roll_again": [9]}),
    ]
    for several in [pd.Series(boards), pd.Series(boards, index=["p", "q"])]:
        assert ladders.solve(several).layouts == boards
    assert ladders.solve({board.name: board for board in boards}).layouts == boards
    assert len(ladders.solve(pd.Series(["classic", "vintage"])).summary) == 2
    assert read(pd.Series({3: 22, 17: 4}), size=30)[0]["jumps"] == EXPECTED[0]["jumps"]


def test_a_path_is_never_a_built_in_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("vintage").write_text("size 30\n3 22\n")
    assert ladders.Board(Path("./vintage")).size == 30
    assert ladders.Board("vintage").size == 100
    with pytest.raises(ladders.Error, match="no such file"):
        ladders.Board(Path("classic"))


def test_a_message_speaks_of_the_callers_argument():
    with pytest.raises(ladders.Error, match=r"^<boards\[1\]>: 12 is past square 10[^\n]*$"):
        ladders.solve(["classic", {"size": 10, "jumps": [(3, 12)]}])
    with pytest.raises(TypeError, match=r"boards\[1\] must be"):
        ladders.solve(["classic", 7])
    with pytest.warns(ladders.LaddersWarning, match="^<board: mine>: `end` changes no figure"):
        ladders.odds({"name": "mine", "size": 10, "jumps": [], "end": "bounce"})
    assert list(ladders.solve(["classic", {"size": 9, "jumps": []}]).summary.board)[1] == "board-2"
