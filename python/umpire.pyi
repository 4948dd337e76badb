from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypeAlias, TypedDict, final, overload, type_check_only

from typing_extensions import Self

__all__ = ["CubeGame", "Deal", "Table", "__version__", "generate", "solve"]

__version__: str

_Path: TypeAlias = str | PathLike[str]
_Range: TypeAlias = int | tuple[int, int]
_SparrowVerdict: TypeAlias = Literal["alice", "bob", "tie", "unknown"]

@type_check_only
class _MoveValue(TypedDict):
    move: str
    verdict: _SparrowVerdict
    draws: int | None

def solve(
    source: _Path | bytes | bytearray, labels: Sequence[str] = (), *, threads: int = 0, timeout: float | None = 10.0
) -> Table: ...
@overload
def generate(
    game: str,
    count: int,
    *,
    family: str = "balanced",
    seed: int = 1,
    wall: _Range | None = None,
    size: _Range | None = None,
    draws: _Range | None = None,
    path: None = None,
    threads: int = 0,
) -> bytes: ...
@overload
def generate(
    game: str,
    count: int,
    *,
    family: str = "balanced",
    seed: int = 1,
    wall: _Range | None = None,
    size: _Range | None = None,
    draws: _Range | None = None,
    path: _Path,
    threads: int = 0,
) -> None: ...

@final
class Table:
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...
    @property
    def columns(self) -> list[str]: ...
    def __len__(self) -> int: ...

@final
class Deal:
    def __new__(cls, text: str) -> Self: ...
    @property
    def hands(self) -> list[list[str]]: ...
    @property
    def wall(self) -> list[str]: ...
    def verdict(self, *, timeout: float | None = 10.0) -> _SparrowVerdict: ...
    def values(self, after: Sequence[str] = (), *, timeout: float | None = 10.0) -> list[_MoveValue]: ...
    def best_play(self, after: Sequence[str] = (), *, timeout: float | None = 10.0) -> list[str]: ...

@final
class CubeGame:
    def __new__(cls, text: str) -> Self: ...
    @property
    def size(self) -> int: ...
    @property
    def moves(self) -> list[tuple[int, int]]: ...
    def verdict(self) -> Literal["white", "blue", "draw"]: ...
    def winning_move(self) -> int | None: ...
