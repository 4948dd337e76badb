"""`generate` makes the command's sets."""

import gzip
from pathlib import Path
from typing import Any

import pytest
from support import command, rows_of

import umpire


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("game", "count", "settings"),
    [
        ("sparrow", 31, {}),
        ("sparrow", 12, {"draws": (2, 3)}),
        ("sparrow", 3000, {"family": "uniform", "seed": 7, "wall": (0, 96)}),
        ("sparrow", 20, {"family": "ready", "wall": 2}),
        ("sparrow", 20, {"family": "dense"}),
        ("sparrow", 2, {"family": "hard", "wall": 2}),
        ("sparrow", 20, {"family": "killer"}),
        ("tictactoe", 10, {"size": (3, 4)}),
    ],
    ids=str,
)
def test_a_set_has_the_commands_bytes(game: str, count: int, settings: dict[str, Any]) -> None:
    flags = [
        f"--{name}={value[0]}..{value[1]}" if isinstance(value, tuple) else f"--{name}={value}"
        for name, value in settings.items()
    ]
    assert umpire.generate(game, count, **settings) == command("gen", game, f"--count={count}", *flags)


def test_a_path_gets_the_set_compressed_as_its_name_says(tmp_path: Path) -> None:
    text = umpire.generate("sparrow", 3000, family="uniform")
    for name in ("set.in", "set.in.gz", "set.in.zst"):
        umpire.generate("sparrow", 3000, family="uniform", path=tmp_path / name)
    assert (tmp_path / "set.in").read_bytes() == text
    assert gzip.decompress((tmp_path / "set.in.gz").read_bytes()) == text
    assert rows_of(umpire.solve(tmp_path / "set.in.zst", ["input"])) == rows_of(umpire.solve(text, ["input"]))


def test_a_link_is_written_through(tmp_path: Path) -> None:
    (tmp_path / "link.in").symlink_to("real.in")
    umpire.generate("sparrow", 3, path=tmp_path / "link.in")
    assert (tmp_path / "real.in").read_bytes() == umpire.generate("sparrow", 3)


def test_a_file_that_cannot_be_written_is_an_os_error(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match=r"cannot write .*missing/set\.in"):
        umpire.generate("sparrow", 3, path=tmp_path / "missing/set.in")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"game": "chess"}, ValueError, "choose from sparrow, tictactoe"),
        ({"family": "easy"}, ValueError, '"easy" is not a family'),
        ({"game": "tictactoe", "family": "dense"}, ValueError, "dense"),
        ({"count": 0}, ValueError, "one or more cases"),
        ({"seed": -1}, ValueError, "seed is -1, which is negative"),
        ({"family": "uniform", "wall": 97}, ValueError, "96"),
        ({"wall": 300}, ValueError, "wall is 300, which is too large"),
        ({"wall": (4, 1)}, ValueError, "the lowest has to come first"),
        ({"wall": "1..4"}, TypeError, "takes an int or"),
        ({"size": 3}, ValueError, "size is only for tictactoe"),
    ],
)
def test_a_bad_argument_is_named(arguments: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        umpire.generate(**{"game": "sparrow", "count": 3, **arguments})
