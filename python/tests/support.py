"""What the tests share. They need the installed package, and the command that `cargo test` builds."""

import os
import subprocess
from pathlib import Path
from typing import Any

import pyarrow

import umpire

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "data"
COMMAND = os.environ.get("UMPIRE", ROOT / "target/debug/umpire")
ALL_LABELS = ["input", "draws", "moves"]


def command(*arguments: str | Path) -> bytes:
    """The standard output of the command, which has to succeed."""
    return subprocess.run([COMMAND, *arguments], stdout=subprocess.PIPE, check=True).stdout


def rows_of(table: umpire.Table) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = pyarrow.table(table).to_pylist()
    return rows


def whole_deals(count: int) -> bytes:
    """Shuffled deals with the longest wall. Each takes a long search."""
    return umpire.generate("sparrow", count, family="uniform", wall=96)
