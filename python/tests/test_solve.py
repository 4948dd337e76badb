"""`solve` gives the command's table, and its errors."""

import csv
import gzip
import json
from pathlib import Path
from typing import Any

import duckdb
import polars
import pyarrow
import pyarrow.parquet
import pytest
from support import ALL_LABELS, DATA, command, rows_of, whole_deals

import umpire

SAMPLE = DATA / "sparrow/sample.in"
KILLER = DATA / "sparrow/killer.in"
TESTS = [SAMPLE, KILLER, DATA / "tictactoe/sample.in", DATA / "tictactoe/killer.in"]


def label_flags(labels: list[str]) -> list[str]:
    return ["--with", ",".join(labels)] if labels else []


def as_csv_cell(value: Any) -> str:
    if isinstance(value, list):
        return " ".join(":".join(str(part) for part in move.values() if part is not None) for move in value)
    return "" if value is None else str(value)


def without_flags(table: umpire.Table) -> list[dict[str, Any]]:
    """The rows of a table in which no label is unknown."""
    rows = rows_of(table)
    flags = [name for name in table.columns if name.endswith("_unknown")]
    assert all(row.pop(flag) is False for row in rows for flag in flags)
    return rows


@pytest.mark.parametrize("labels", [[], ALL_LABELS, ["moves", "input"]], ids=str)
@pytest.mark.parametrize("path", TESTS, ids=lambda path: str(path.relative_to(DATA)))
def test_the_table_is_the_commands_csv(path: Path, labels: list[str]) -> None:
    csv.field_size_limit(1 << 20)
    report = command("solve", path, "--format", "csv", *label_flags(labels))
    header, *expected = csv.reader(report.decode().splitlines())
    rows = without_flags(umpire.solve(path, labels))
    assert list(rows[0]) == header
    assert [[as_csv_cell(value) for value in row.values()] for row in rows] == expected


@pytest.mark.parametrize("labels", [[], ALL_LABELS], ids=str)
@pytest.mark.parametrize(("game", "family"), [("sparrow", "ready"), ("tictactoe", "uniform")])
def test_a_longer_set_has_the_values_of_json_lines(game: str, family: str, labels: list[str], tmp_path: Path) -> None:
    path = tmp_path / "set.in"
    umpire.generate(game, 1000, family=family, path=path)
    lines = command("solve", path, "--format", "jsonl", *label_flags(labels)).splitlines()
    table = umpire.solve(path, labels, threads=3)
    assert len(table) == 1000
    assert without_flags(table) == [json.loads(line) for line in lines]


def test_every_kind_of_source_gives_the_same_rows(tmp_path: Path) -> None:
    text = SAMPLE.read_bytes()
    packed = tmp_path / "sample.in.gz"
    packed.write_bytes(gzip.compress(text))
    expected = rows_of(umpire.solve(SAMPLE))
    assert [row["verdict"] for row in expected] == ["bob", "alice", "tie"]
    for source in (str(SAMPLE), text, bytearray(text), packed):
        assert rows_of(umpire.solve(source)) == expected


@pytest.mark.parametrize("path", [KILLER, DATA / "tictactoe/sample.in"], ids=["sparrow", "tictactoe"])
def test_one_table_serves_each_library_and_survives_parquet(path: Path, tmp_path: Path) -> None:
    table = umpire.solve(path, ALL_LABELS)
    expected = rows_of(table)
    pyarrow.table(table).validate(full=True)
    assert polars.DataFrame(table).to_dicts() == expected
    assert duckdb.from_arrow(table).fetchall() == [tuple(row.values()) for row in expected]

    pyarrow.parquet.write_table(pyarrow.table(table), tmp_path / "pyarrow.parquet")
    polars.DataFrame(table).write_parquet(tmp_path / "polars.parquet")
    duckdb.from_arrow(table).write_parquet(str(tmp_path / "duckdb.parquet"))
    for name in ("pyarrow", "polars", "duckdb"):
        assert pyarrow.parquet.read_table(tmp_path / f"{name}.parquet").to_pylist() == expected
        assert polars.read_parquet(tmp_path / f"{name}.parquet").to_dicts() == expected


def test_duckdb_finds_a_table_by_its_name_twice_in_one_query() -> None:
    solved = umpire.solve(KILLER)
    relation = duckdb.sql('select count(*) from solved a join solved b using ("case")')
    assert relation is not None
    assert relation.fetchall() == [(len(solved),)]


def test_a_set_without_cases_still_has_its_columns() -> None:
    table = umpire.solve(b"0\n", ALL_LABELS)
    assert polars.DataFrame(table).shape == (0, 11)
    assert pyarrow.table(table).schema == pyarrow.table(umpire.solve(SAMPLE, ALL_LABELS)).schema


def test_a_label_that_runs_out_of_time_is_a_null_beside_a_flag() -> None:
    rows = rows_of(umpire.solve(whole_deals(10), ["draws", "moves"], timeout=1e-9))
    undecided = [row for row in rows if row["verdict"] == "unknown"]
    assert undecided
    for row in undecided:
        assert (row["draws"], row["draws_unknown"], row["moves"], row["moves_unknown"]) == (None, True, None, True)


def test_a_fault_is_a_value_error_with_the_line_and_the_cause(tmp_path: Path) -> None:
    path = tmp_path / "bad.in"
    path.write_bytes(b"1\nA1 A1 A1 A2 A2 A2 A3 A3 A3 A8\nB1 Q9\n")
    with pytest.raises(ValueError, match=r"bad\.in:3:4: case 1: .*Q9"):
        umpire.solve(path)
    with pytest.raises(ValueError, match=r"^3:4: case 1: .*Q9"):
        umpire.solve(path.read_bytes())


def test_a_file_that_cannot_be_read_is_an_os_error(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError, match=r"missing\.in"):
        umpire.solve(tmp_path / "missing.in")
    with pytest.raises(IsADirectoryError):
        umpire.solve(tmp_path)
    cut = tmp_path / "cut.in.gz"
    cut.write_bytes(gzip.compress(KILLER.read_bytes())[:-20])
    with pytest.raises(OSError, match="cut short"):
        umpire.solve(cut)


def test_what_the_command_warns_of_is_a_warning() -> None:
    with pytest.warns(UserWarning, match="final"):
        assert len(umpire.solve(b"2\n1 1\n1 2\n1 2\n2 1\n2 2\n2 1\n2 2\n1 1\n")) == 1


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"labels": ["depth"]}, ValueError, '"depth" is not a label; choose from input, draws, moves'),
        ({"labels": ["draws", "draws"]}, ValueError, "`draws` is named twice"),
        ({"threads": -1}, ValueError, "threads is -1"),
        ({"timeout": -1}, ValueError, "timeout is -1"),
        ({"timeout": float("nan")}, ValueError, "timeout is NaN"),
        ({"source": 3}, TypeError, "a path or bytes, not int"),
    ],
)
def test_a_bad_argument_is_named(arguments: dict[str, Any], error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        umpire.solve(**{"source": SAMPLE, **arguments})
