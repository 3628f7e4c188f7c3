"""Every function gives the figures of its command."""

import json
from pathlib import Path

import pytest

import ladders


@pytest.mark.parametrize(
    ("words", "call"),
    [
        (
            "simulate vintage --players 3 --games 20k --seed 7 --detail --within 60",
            lambda: ladders.simulate(
                "vintage", players=3, games=20_000, seed=7, detail=True, within=60
            ),
        ),
        (
            "compare classic leela --players 2-3 --again none,6 --games 5k",
            lambda: ladders.compare(
                ["classic", "leela"], players=range(2, 4), again=["none", 6], games=5e3
            ),
        ),
        (
            "solve --positions 0:7 --end exact,wrap --again-on-ladder yes",
            lambda: ladders.solve(positions=(0, 7), end=("exact", "wrap"), again_on_ladder=True),
        ),
    ],
)
def test_a_study_has_the_commands_files_and_saves_a_folder_that_verifies(
    command, assert_same, words, call
):
    command(f"{words} --out theirs")
    study = call()
    assert set(study.tables) == {path.stem for path in Path("theirs").glob("*.csv")}
    for name in study.tables:
        assert_same(getattr(study, name), Path(f"theirs/{name}.csv").read_text())
    study.save("ours")
    command("verify ours")
    for name in study.tables:
        assert Path(f"ours/{name}.csv").read_bytes() == Path(f"theirs/{name}.csv").read_bytes()
        assert ladders.load("theirs")[name].equals(study[name])
    assert study.report() == Path("ours/report.html").read_text()


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("odds leela", lambda: ladders.odds("leela")),
        ("odds small-30 --table pairs", lambda: ladders.odds("small-30", table="pairs")),
        (
            "impact --players 1 --add --from 78-79 --sort difference --top 9",
            lambda: ladders.impact(
                players=1, add=True, from_=range(78, 80), sort="difference", top=9
            ),
        ),
        ("check --end bounce", lambda: ladders.check(end="bounce")),
        ("play --seed 3 --game 99", lambda: ladders.play(seed=3, game=99)),
        ("play --players 1 --rolls 4,6,2", lambda: ladders.play(players=1, rolls=[4, 6, 2])),
        (
            "solve --players 1-4 --where players>1 --sort turns_mean:desc",
            lambda: (
                ladders.solve(players=range(1, 5), where="players>1", sort="turns_mean:desc").shown
            ),
        ),
    ],
)
def test_a_table_is_the_commands(command, assert_same, words, call):
    assert_same(call(), command(f"{words} --format csv"))


def test_generated_and_designed_boards_are_the_commands(command):
    lines = command("generate --count 3 --size 30 --snakes 2-3 --ladders 2 --seed 5").splitlines()
    boards = ladders.generate(count=3, size=30, snakes=range(2, 4), ladders=2, seed=5)
    assert [board.to_dict() for board in boards] == [json.loads(line) for line in lines]
    designed = ladders.design(size=30, jumps=4, players=1, turns=15)
    assert designed.to_toml() == command("design --size 30 --jumps 4 --players 1 --turns 15")
    mended = ladders.design(designed, changes=1, players=1, require="turns_mean<14")
    assert ladders.solve(mended, players=1).summary.turns_mean[0] < 14


def test_the_published_mean_of_one_player():
    # IBM's Ponder This of February 2020.
    assert round(ladders.solve(players=1).summary.turns_mean[0], 6) == 39.225122
