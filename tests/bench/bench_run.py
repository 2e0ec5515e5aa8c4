"""How fast a program's output flows under `msgcon run`, beside `cat` draining the same kind of pty."""
import os
import pty
import subprocess
import time
import tty
from functools import partial

from measure import MSGCON, Table, medians, program, scratch, seconds

# What the program writes: how many lines, and how many of them in each write.
LOADS: list[tuple[str, int, int]] = [
    ("a line a write", 300_000, 1),
    ("blocks of lines", 2_000_000, 500),
]


def drained_by_cat(command: list[str]) -> float:
    ours, theirs = pty.openpty()
    tty.setraw(theirs)
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=theirs):
        os.close(theirs)
        # It ends with an error, since a pty whose other end has closed reads as EIO.
        subprocess.run(["cat"], stdin=ours, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    os.close(ours)
    return time.perf_counter() - start


def main() -> None:
    table = Table("msgcon run")
    with scratch() as place:
        for what, lines, batch in LOADS:
            command = [program("chatter"), str(lines), str(batch)]
            times = medians({"run": partial(seconds, [MSGCON, "run", "--", *command], place.env),
                             "cat": partial(drained_by_cat, command)})
            table.versus(f"a program's output, {what}", lines / times["run"] / 1e6, "cat",
                         lines / times["cat"] / 1e6, "M lines/s", at_least=0.8)


if __name__ == "__main__":
    main()
