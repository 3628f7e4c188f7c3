import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

COMMAND = Path(sys.executable).with_name("ladders")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the installed command in the test's own folder, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(words, code=0):
        ended = subprocess.run(
            [COMMAND, *words.split()], capture_output=True, text=True, check=False
        )
        assert ended.returncode == code, ended.stderr
        return ended.stdout if code != 2 else ended.stderr

    return run


@pytest.fixture
def assert_same():
    """Holds a data frame to a CSV text, cell by cell and to the last digit."""

    def check(frame, csv):
        printed = pd.read_csv(io.StringIO(csv), dtype=str, keep_default_na=False)
        assert list(frame) == list(printed)
        assert len(frame) == len(printed)
        for name in frame:
            for value, text in zip(frame[name], printed[name], strict=True):
                if pd.isna(value):
                    assert text == "", name
                elif isinstance(value, float):
                    assert float(text) == value, name
                else:
                    assert text.lower() == str(value).lower(), name

    return check
