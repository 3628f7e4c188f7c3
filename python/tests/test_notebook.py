"""What a notebook's user expects of a package."""

import copy
import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import files

import nbclient
import nbformat
import pytest

import ladders


@pytest.mark.filterwarnings("error::ladders.LaddersWarning")
@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_study_can_be_copied_and_pickled(clone, tmp_path):
    simulated = ladders.compare(
        "small-30", games=500, per_game=True, out=tmp_path, sort="turns_mean", top=2
    )
    for study in [simulated, ladders.solve("small-30", require="turns_mean<99")]:
        other = clone(study)
        assert (other.tables, other.notes, other.passed) == (study.tables, study.notes, True)
        assert other.shown.equals(study.shown) and other.layouts == study.layouts
        assert all(other[name].equals(study[name]) for name in study.tables)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_study_or_an_error_returns_from_a_process_pool(method):
    here = ladders.simulate("small-30", games=100_000)
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        there = pool.submit(ladders.simulate, ladders.Board("small-30"), games=100_000)
        assert there.result(timeout=120).summary.equals(here.summary)
        assert isinstance(pool.submit(ladders.solve, end="bounec").exception(), ladders.Error)


def test_a_board_is_saved_and_found_by_name(tmp_path):
    board = ladders.Board({"name": "Küste", "size": 30, "jumps": [(3, 22)], "theme": "sea"})
    for name in ["b.toml", "b.JSON"]:
        board.save(tmp_path / name)
        assert ladders.Board(tmp_path / name) == board
    board.save(tmp_path / "b.svg")
    assert "<svg" in (tmp_path / "b.svg").read_text()
    with pytest.raises(ladders.Error, match="must end in"):
        board.save(tmp_path / "b.png")

    study = ladders.solve(["classic", board, "classic"])
    assert study.board("Küste") == board
    assert [study.board(name).size for name in study.summary.board] == [100, 30, 100]
    with pytest.raises(KeyError, match="'classic', 'Küste'"):
        study.board("Sky")


def test_progress_leaves_no_trail_in_a_notebook(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = (
        "import _thread, threading, ladders\n"
        "threading.Timer(2, _thread.interrupt_main).start()\n"
        "try: ladders.simulate(games=10**14, threads=1)\n"
        "except KeyboardInterrupt: pass"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbclient.NotebookClient(notebook).execute()
    [output] = notebook.cells[0].outputs
    assert (output.output_type, output.data) == ("display_data", {})


def test_ctrl_c_stops_check(request):
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    began = time.process_time()
    with pytest.raises(KeyboardInterrupt):
        ladders.check({"size": 1_000_000, "jumps": []}, dice="d10000")
    # The whole check takes minutes of processor time.
    assert time.process_time() - began < 10


def test_the_module_is_the_command(tmp_path):
    def run(*words):
        command = [sys.executable, "-m", "ladders", *words]
        return subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)

    assert "-m ladders solve" in run("solve", "--help").stdout
    assert "classic" in run("bench", "--case", "classic", "--max-time", "1").stdout


def test_the_wheel_carries_the_licence():
    assert any(file.name == "LICENSE" for file in files("ladders"))
