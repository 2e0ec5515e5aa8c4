"""The console, on a pseudo-terminal: opening a large log beside lnav, changing the view, typing in
a flood, and idling. A screen is read by asking for a full repaint, which its times include."""
import fcntl
import os
import pty
import random
import re
import select
import shutil
import signal
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from bench_reading import LARGE, LNAV_ROUNDS, SMALL, lnav_command, write_log
from measure import ENGINE_STUB, MSGCON, ROUNDS, Figures, Place, Table
from measure import median_figures, percentile, program, running, scratch, seconds

ROWS: int = 40
REPAINT: bytes = b"\x0c"
CLEAR: bytes = b"\x1b[H\x1b[J"
DECORATION: re.Pattern[bytes] = re.compile(rb"\x1b[\[(][0-9;?]*[A-Za-z]|[\x00- ]")
PATIENCE: float = 60
KEYS: int = 300
IDLE_SECONDS: float = 3


class Console:
    def __init__(self, arguments: Sequence[str], env: dict[str, str]) -> None:
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", ROWS, 140, 0, 0))
            wanted = {**env, "TERM": "tmux-256color", "LANG": "C.UTF-8"}
            os.execve(MSGCON, [MSGCON, *arguments], wanted)

    def read(self, timeout: float) -> bytes:
        ready = select.select([self.terminal], [], [], timeout)[0]
        return os.read(self.terminal, 1 << 16) if ready else b""

    def drain(self, duration: float) -> None:
        end = time.perf_counter() + duration
        while (left := end - time.perf_counter()) > 0:
            self.read(left)

    def until(self, keys: bytes, wanted: Callable[[bytes], object], pause: float = 0.004) -> float:
        """Milliseconds from typing to a wanted screen, whose text is given without its blanks."""
        self.drain(0.002)
        start = time.perf_counter()
        os.write(self.terminal, keys + REPAINT)
        output = b""
        while not (CLEAR in output and wanted(DECORATION.sub(b"", output.split(CLEAR)[-1]))):
            assert time.perf_counter() - start < PATIENCE, output[-4000:]
            more = self.read(pause)
            output = output[max(0, output.rfind(CLEAR)) :] + more
            if not more:
                os.write(self.terminal, REPAINT)
        return (time.perf_counter() - start) * 1000

    def shows(self, keys: bytes, pattern: bytes, pause: float = 0.004) -> float:
        return self.until(keys, re.compile(pattern).search, pause)

    def echoes(self, count: int) -> list[float]:
        """Milliseconds until each typed character, which is new to the screen, comes back."""
        chance = random.Random(count)
        samples = []
        for turn in range(count):
            character = "§¶"[turn % 2].encode()
            self.drain(chance.uniform(0.002, 0.012))
            start = time.perf_counter()
            os.write(self.terminal, b"\x7f" + character)
            while character not in self.read(PATIENCE):
                assert time.perf_counter() - start < PATIENCE
            samples.append((time.perf_counter() - start) * 1000)
        return samples

    def holds(self, path: Path) -> bool:
        listing = subprocess.run(["ls", "-l", f"/proc/{self.pid}/fd"], capture_output=True)
        return bytes(path) in listing.stdout

    def heap_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.split("RssAnon:")[1].split()[0]) * 1024 / 1e6

    def percent_of_a_core(self) -> float:
        path = Path(f"/proc/{self.pid}/schedstat")
        before = int(path.read_text().split()[0])
        self.drain(IDLE_SECONDS)
        return (int(path.read_text().split()[0]) - before) / 1e9 / IDLE_SECONDS * 100


@contextmanager
def console(place: Place, *arguments: str) -> Iterator[Console]:
    started = Console(arguments, place.env)
    try:
        while b"help" not in started.read(PATIENCE):
            pass
        yield started
    finally:
        os.kill(started.pid, signal.SIGKILL)
        os.waitpid(started.pid, 0)
        os.close(started.terminal)


def await_index(screen: Console, count: int) -> None:
    screen.shows(b"", f"{count:,}lines".encode(), pause=0.02 if count == LARGE else 0.002)


def opening(table: Table, place: Place, log: Path, count: int) -> None:
    def ours() -> Figures:
        start = time.perf_counter()
        with console(place, "open", str(log)) as screen:
            await_index(screen, count)
            indexed = time.perf_counter() - start
            while screen.holds(log):
                screen.drain(0.02)
            return {"indexed": indexed, "copied": time.perf_counter() - start}

    lnav, env = [*lnav_command(place), "-q", str(log)], {**place.env, "HOME": str(place.path)}
    trials = {"ours": ours}
    if shutil.which("lnav"):
        trials["lnav"] = lambda: {"indexed": seconds(lnav, env)}
    times = median_figures(trials, LNAV_ROUNDS)
    what, indexed = f"open until fully indexed, {count:,} lines", times["ours"]["indexed"]
    if "lnav" in times:
        bound = 1 / 3 if count == LARGE else None
        table.versus(what, indexed, "lnav", times["lnav"]["indexed"], "s", at_most=bound)
    else:
        table.row(what, indexed, "s")
        table.skip("the same beside lnav", "lnav is not installed")
    if count == LARGE:
        table.row("the same, until the spool has its copy", times["ours"]["copied"], "s")


def changing_the_view(table: Table, screen: Console) -> None:
    """Each time runs until the screen is full of the right rows."""
    counted = rb"of5,000,000shown(?!\()."

    def change(keys: bytes, row: bytes, undo: bytes) -> float:
        samples = []
        for _ in range(ROUNDS):
            samples.append(screen.until(keys, lambda text: text.count(row) >= ROWS - 6))
            screen.shows(b"", counted)
            screen.shows(undo, counted)
        return statistics.median(samples)

    table.row("level change: to error", change(b"4", b"ERROR", b"2"), "ms", at_most=50)
    table.row("level change, until all is counted", screen.shows(b"0", b"5,000,000of"), "ms")
    alone = change(b"co", b"stuck", b"a\x1b")
    table.row("channel change: one alone", alone, "ms", at_most=50)
    for what, text, row in (
        ("a common word", b"stuck", b"stuck"),
        ("a word in 1 of 10,000 lines", b"deadlock", b"Deadlock"),
        ("a pattern", rb"/agent \d+77 stuck/", b"77stuck"),
        ("a field", b"amount>499", b"amount=499"),
    ):
        table.row(f"filter, first screen: {what}", change(b"f" + text, row, b"\x07"), "ms", at_most=50)
    table.row("filter that nothing matches, to the end", screen.shows(b"fabsent", b"0" + counted), "ms")
    screen.shows(b"\x07f/(\\w+\\s){9}zz/\r:", rb"shown\(")
    table.row("key echo during a slow filter, worst", max(screen.echoes(40)), "ms", at_most=30)


def flooding(table: Table, place: Place) -> None:
    with console(place) as screen, running([program("steady_flood_posix")], place.env):
        screen.shows(b":", rb"(9\d\dk|1\.\dM)lines/s", pause=0.1)
        echoes = screen.echoes(KEYS)
        screen.shows(b"", rb"(9\d\dk|1\.\dM)lines/s")
        table.row("key echo at 1 M lines/s, p50", percentile(echoes, 50), "ms")
        table.row("key echo at 1 M lines/s, p99", percentile(echoes, 99), "ms", at_most=30)


def idling(table: Table, place: Place) -> None:
    with console(place, "-g", "engine-stub") as screen:
        screen.drain(IDLE_SECONDS)  # at first a client looks for its game eagerly
        table.row("idle, waiting for a game", screen.percent_of_a_core(), "% of a core", at_most=0.5)
        with running([ENGINE_STUB, "--paused"], place.env):
            screen.shows(b"", b"running", pause=0.1)
            screen.drain(1)
            table.row("idle, on a quiet game", screen.percent_of_a_core(), "% of a core", at_most=0.5)
            screen.shows(b":resume\r\x07", b"fps", pause=0.1)
            table.row("following engine-stub at 60 Hz", screen.percent_of_a_core(), "% of a core")


def main() -> None:
    table = Table("The console")
    with scratch() as place:
        log = place.path / "game.log"
        for count in (SMALL, LARGE):
            write_log(log, count)
            opening(table, place, log, count)
        with console(place, "open", str(log)) as screen:
            await_index(screen, LARGE)
            changing_the_view(table, screen)
            table.row("heap with 5 M lines", screen.heap_megabytes(), "MB", at_most=120)
        log.unlink()
        flooding(table, place)
        idling(table, place)


if __name__ == "__main__":
    main()
