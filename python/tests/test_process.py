"""What a call does to the interpreter around it. Each test runs a program of its own, so a failure cannot end pytest."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from support import DATA, ROOT

# Only a program that hangs takes this long.
HANG_SECONDS = 300


def run_python(program: str, folder: Path) -> str:
    """Runs a program in `folder`, where only the installed package can be imported. Returns what it prints."""
    arguments = [sys.executable, "-I", "-c", textwrap.dedent(program)]
    return subprocess.run(
        arguments, cwd=folder, stdout=subprocess.PIPE, check=True, timeout=HANG_SECONDS
    ).stdout.decode()


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_what_their_comments_say(page: str, tmp_path: Path) -> None:
    program = "".join(re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE))
    expected = re.findall(r"^print\(.*\)  # (.*)$", program, re.MULTILINE)
    assert expected
    assert run_python(program, tmp_path).splitlines() == expected


def test_another_thread_runs_meanwhile(tmp_path: Path) -> None:
    # The writer can open the pipe only once `solve` has, and it needs the GIL to go on.
    os.mkfifo(tmp_path / "pipe")
    program = f"""
        import pathlib, threading, umpire
        text = pathlib.Path({str(DATA / "sparrow/sample.in")!r}).read_bytes()
        threading.Thread(target=pathlib.Path("pipe").write_bytes, args=[text]).start()
        print(len(umpire.solve("pipe")))
    """
    assert run_python(program, tmp_path) == "3\n"


@pytest.mark.parametrize(
    "endless_call",
    [
        "umpire.solve('pipe')",
        "umpire.solve(deals, ['moves'], timeout=None)",
        "umpire.generate('sparrow', 10**15, path='set.in')",
        "[umpire.Deal(deal).values(timeout=None) for deal in inputs]",
    ],
)
def test_ctrl_c_stops_a_call_and_the_module_still_works(endless_call: str, tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "pipe")
    program = f"""
        import os, signal, threading, umpire
        signal.signal(signal.SIGINT, signal.default_int_handler)
        deals = umpire.generate("sparrow", 10_000, family="uniform", wall=96)
        inputs = map(" ".join, zip(*[iter(deals.decode().splitlines()[1:])] * 5))
        try:
            threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
            {endless_call}
        except KeyboardInterrupt:
            print(len(umpire.solve(umpire.generate("sparrow", 3))))
    """
    assert run_python(program, tmp_path) == "3\n"
    assert not (tmp_path / "set.in").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="it watches the reading through /proc")
def test_a_file_that_is_truncated_meanwhile_is_an_os_error(tmp_path: Path) -> None:
    # A round in which the truncation comes too late is played again.
    program = """
        import concurrent.futures, contextlib, glob, os, pathlib, umpire
        path = pathlib.Path("set.in").absolute()
        text = umpire.generate("sparrow", 3) + b"\\n" * 50_000_000

        def is_being_read():
            for link in glob.glob("/proc/self/fd/*"):
                with contextlib.suppress(OSError), open(link.replace("/fd/", "/fdinfo/")) as details:
                    if os.readlink(link) == str(path) and int(details.readline().split()[1]) > 0:
                        return True

        error = None
        with concurrent.futures.ThreadPoolExecutor() as pool:
            while error is None:
                path.write_bytes(text)
                solving = pool.submit(umpire.solve, path, threads=1)
                while not (solving.done() or is_being_read()):
                    pass
                os.truncate(path, 0)
                error = solving.exception()
        print(repr(error))
    """
    assert re.match("OSError.*truncated while it was being read", run_python(program, tmp_path))
