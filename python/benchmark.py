"""Times `umpire.solve` into polars against the command writing CSV, on the same shuffled deals.

It needs polars, the installed package, and a release build of the command. The deals take 135 bytes each on disk.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import polars

import umpire


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the path of the command, such as target/release/umpire")
    parser.add_argument("--count", type=int, default=10_000_000, help="the number of deals")
    parser.add_argument("--rounds", type=int, default=7, help="how often each is timed")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        deals, report = Path(folder, "deals.in"), Path(folder, "report.csv")
        umpire.generate("sparrow", arguments.count, family="uniform", path=deals)
        command_times, python_times = [], []
        # The two take turns, so that both meet the same noise. The first round warms up and is not counted.
        for _ in range(1 + arguments.rounds):
            report.unlink(missing_ok=True)
            start = time.perf_counter()
            subprocess.run([arguments.command, "solve", deals, "--format", "csv", "-o", report], check=True)
            middle = time.perf_counter()
            frame = polars.DataFrame(umpire.solve(deals))
            python_times.append(time.perf_counter() - middle)
            command_times.append(middle - start)
            assert frame["verdict"].cast(polars.String).equals(polars.read_csv(report, columns=["verdict"])["verdict"])
            del frame

    medians = []
    for name, (_, *times) in (("the command, to CSV", command_times), ("Python, to polars", python_times)):
        medians.append(statistics.median(times))
        print(f"{name:20} median {medians[-1]:.3f} s, from {min(times):.3f} to {max(times):.3f} s")
    print(f"Python takes {medians[1] / medians[0]:.2f} times as long for {arguments.count:,} deals")


if __name__ == "__main__":
    main()
