"""Boards, types, errors, warnings and Ctrl-C."""

import pickle
import runpy
import signal
import threading
import time
import typing
from pathlib import Path

import nbclient
import nbformat
import pandas as pd
import pytest

import ladders
from ladders import _flags, _native


def test_a_board_is_a_name_a_path_a_dict_a_board_or_a_frame(tmp_path):
    small = ladders.Board("small-30")
    path = tmp_path / "small.toml"
    path.write_text(small.to_toml())
    pairs = small.jumps[["from", "to"]]
    sources = ["small-30", path, str(path), small, {"size": 30, "jumps": pairs.to_numpy()}]
    sources += [{"size": 30, "jumps": dict(pairs.to_numpy())}, small.jumps.assign(size=30)]
    means = {ladders.solve(source).summary.turns_mean[0] for source in sources}
    means.add(ladders.solve(pairs, size=30).summary.turns_mean[0])
    assert len(means) == 1
    assert pickle.loads(pickle.dumps(small)) == small


def test_a_long_frame_is_several_boards():
    frame = pd.DataFrame({"board": ["a", "a", "b"], "from": [3, 17, 4], "to": [22, 4, 14]})
    assert [len(board.jumps) for board in ladders.boards(frame, size=30)] == [2, 1]
    with pytest.raises(ladders.Error, match="2 boards"):
        ladders.Board(frame, size=30)


def test_counts_are_integers_gaps_are_missing_and_names_stay_text():
    boards = [
        {"name": name, "size": 20, "jumps": [(3, end)]} for name, end in [("NA", 9), ("007", 8)]
    ]
    summary = ladders.solve(boards, positions=(0, 7)).summary
    assert list(summary.board) == ["NA", "007"]
    assert list(summary.positions) == ["0:7", "0:7"]
    assert summary.games.dtype == summary.turns_p50.dtype == "Int64"
    assert summary.games.isna().all() and summary.turns_mean.dtype == "float64"
    assert ladders.simulate(games=50, seed=2**64 - 1).summary.seed[0] == 2**64 - 1


def test_bad_input_raises_the_commands_message(command):
    with pytest.raises(ladders.Error) as raised:
        ladders.solve(end="bounec")
    assert f"error: {raised.value}\n" == command("solve --end bounec", code=2)
    with pytest.raises(ladders.Error, match="did you mean players"):
        ladders.solve(player=2)
    with pytest.raises(ladders.Error, match="past square 10"):
        ladders.solve({"size": 10, "jumps": [(3, 12)]})
    with pytest.raises(ladders.Error, match="empty"):
        ladders.solve(end=[])
    with pytest.raises(TypeError, match="not int"):
        ladders.solve(7)


def test_warnings_are_pythons_and_name_the_callers_line():
    with pytest.warns(ladders.LaddersWarning) as caught:
        study = ladders.solve({"jumps": [(97, 3)]}, dice="2d6", enter_move="one")
    assert all(warning.filename == __file__ for warning in caught)
    for words in ["stuck", "has no effect"]:
        assert any(words in str(warning.message) for warning in caught)
    assert any("no size is given" in note for note in study.notes)


@pytest.mark.filterwarnings("ignore::ladders.LaddersWarning")
def test_a_requirement_that_fails_is_an_answer_not_an_error():
    study = ladders.solve(end=["exact", "finish"], require=["turns_mean<50", "turns_p90<200"])
    assert not study.passed
    assert list(study.summary.meets) == [False, True]


def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c(request):
    # A job in the background inherits Ctrl-C as ignored, and Python then sets no handler.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))

    def press_ctrl_c():
        time.sleep(0.3)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press_ctrl_c).start()
    with pytest.raises(KeyboardInterrupt):
        ladders.simulate(games=10**14)
    assert ladders.simulate(games=100).summary.games[0] == 100


def test_boards_and_studies_show_in_a_notebook_with_names_as_text():
    board = ladders.Board({"name": "<script>", "size": 30, "jumps": [(3, 22)]})
    html = ladders.solve(board)._repr_html_()
    assert "<svg" in board._repr_svg_() and "<svg" in html and "<table" in html
    assert "<script" not in html + board._repr_svg_()


@pytest.mark.parametrize(
    "name",
    [
        "simulate",
        "compare",
        "solve",
        "odds",
        "impact",
        "check",
        "play",
        "design",
        "generate",
        "boards",
    ],
)
def test_every_flag_has_a_type_hint_and_help(name):
    flags = {flag.replace("-", "_") for flag, _ in _native.flags(name)}
    hints = typing.get_type_hints(getattr(_flags, name.title()))
    assert {hint.rstrip("_") for hint in hints} == flags
    assert all(f"{flag}: " in getattr(ladders, name).__doc__ for flag in flags)


def test_the_example_notebook_draws_its_plot(tmp_path, monkeypatch):
    # Beside the source, the notebook would import that in place of the installed package.
    monkeypatch.chdir(tmp_path)
    notebook = nbformat.read(Path(__file__).parent.parent / "examples/snakes.ipynb", as_version=4)
    nbclient.NotebookClient(notebook).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)


def test_the_manuals_python_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    blocks = [block.split("```")[0] for block in page.split("```python\n")[1:]]
    assert blocks
    Path("page.py").write_text("\n".join(blocks))
    runpy.run_path("page.py")


@pytest.mark.filterwarnings("ignore::ladders.LaddersWarning")
@pytest.mark.parametrize(
    ("call", "flags", "passed"),
    [
        (ladders.solve, {"require": "turns_mean<=55", "by": "board"}, True),
        (ladders.solve, {"require": "turns_mean<=1", "by": "board", "where": "players=2"}, False),
        # Ten games leave the answer unclear.
        (
            ladders.compare,
            {"require": "lead_changes_mean<=999", "games": 10, "detail": True},
            False,
        ),
    ],
)
def test_passed_is_the_same_after_save_and_load(tmp_path, call, flags, passed):
    study = call(["classic", "small-30"], **flags)
    study.save(tmp_path)
    assert study.passed == ladders.load(tmp_path).passed == passed


def test_rules_as_a_dict_play_the_games_of_the_same_flags():
    rules = {"end": "bounce", "again": 6}
    given = ladders.simulate(rules={"mine": rules}, games=1000).summary
    assert given.turns_mean[0] == ladders.simulate(**rules, games=1000).summary.turns_mean[0]


def test_a_paired_study_has_its_table():
    paired = ladders.compare(end=["exact", "finish"], games=1000, paired=True).paired
    # With the same throws, a game never takes longer if passing the last square wins.
    assert list(paired.games) == [1000] and paired.longer_share[0] == 0
