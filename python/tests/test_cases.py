"""`Deal` and `CubeGame` agree with the table."""

import pickle

import pytest
from support import ALL_LABELS, DATA, rows_of, whole_deals

import umpire

DEAL = """A1 A1 A1 A2 A2 A2 A3 A3 A3 A8
B1 B1 B1 B2 B2 B2 B3 B3 B3 B4
B4 B5 B5 B5 B6 B6 B6 B8 B8 B8
Z Z Z F F F S S S N
1 N
"""
CUBE = "2 1 1 1 2 1 2 2 1 2 2 2 1 2 2 1 1"


def test_a_deal_has_its_rows_verdict_and_moves_and_best_play_keeps_the_verdict() -> None:
    for row in rows_of(umpire.solve(DATA / "sparrow/killer.in", ALL_LABELS)):
        deal = umpire.Deal(row["input"])
        assert (deal.verdict(), len(deal.wall), deal.values()) == (row["verdict"], row["wall"], row["moves"])
        line = deal.best_play()
        for played, move in enumerate(line):
            assert {"move": move, "verdict": row["verdict"], "draws": row["draws"]} in deal.values(line[:played])
        assert deal.values(line) == []


def test_a_cube_game_has_its_rows_values() -> None:
    for row in rows_of(umpire.solve(DATA / "tictactoe/killer.in", ["input"])):
        game = umpire.CubeGame(row["input"])
        assert (game.verdict(), game.size, game.winning_move()) == (row["verdict"], row["size"], row["winning_move"])


def test_a_long_search_is_finished_or_else_says_that_time_ran_out() -> None:
    rows = rows_of(umpire.solve(whole_deals(10), ["input"], timeout=None))
    row = next(row for row in rows if umpire.Deal(row["input"]).verdict(timeout=1e-9) == "unknown")
    deal = umpire.Deal(row["input"])
    assert deal.verdict(timeout=None) == row["verdict"]
    with pytest.raises(TimeoutError):
        deal.best_play(timeout=1e-9)


def test_cases_are_values() -> None:
    deal, game = umpire.Deal(DEAL), umpire.CubeGame(CUBE)
    assert (str(deal), deal.hands[3], deal.wall) == (DEAL, list("ZZZFFFSSSN"), ["N"])
    assert game.moves[:2] == [(1, 1), (1, 2)]
    for case in (deal, game):
        assert {case, pickle.loads(pickle.dumps(case)), eval(repr(case), vars(umpire))} == {case}


def test_a_bad_case_or_move_is_a_value_error() -> None:
    with pytest.raises(ValueError, match=r"^5:3: .*Q9"):
        umpire.Deal(DEAL.replace("1 N", "1 Q9"))
    with pytest.raises(ValueError, match="already full"):
        umpire.CubeGame("2" + " 1 1" * 8)
    with pytest.raises(ValueError, match="seat 1 has no C9"):
        umpire.Deal(DEAL).values(["C9"])
