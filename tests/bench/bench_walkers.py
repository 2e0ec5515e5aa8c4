"""engine-stub with 10,000 walkers at 60 Hz: the frame time with and without a console attached."""
import fcntl
import json
import os
import pty
import statistics
import struct
import subprocess
import termios
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from measure import ENGINE_STUB, MSGCON, ROUNDS, Figures, Place, Table
from measure import median_figures, percentile, running, scratch

FRAMES: int = 45
SETTLING_SECONDS: float = 0.3
LEVEL: str = """
place("wall", 0, 0, 64, 1)
place("wall", 0, 1, 1, 14)
place("wall", 63, 1, 1, 14)
place("wall", 20, 1)
place("wall", 40, 1)
for i = 1, 10000 do place("walker", 2 + 60 * i / 10000, 2) end
"""


def msgcon(place: Place, *arguments: str) -> str:
    return subprocess.check_output(
        [MSGCON, *arguments], env=place.env, text=True, stderr=subprocess.DEVNULL
    )


def frame_after(place: Place, command: str) -> int:
    return int(json.loads(msgcon(place, "exec", "--wait", "--json", command))["frame"])


def drain(terminal: int) -> None:
    with suppress(OSError):
        while os.read(terminal, 65536):
            pass


@contextmanager
def console(place: Place) -> Iterator[None]:
    """The real console, drawing on a terminal."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 40, 120, 0, 0))
    reader = threading.Thread(target=drain, args=(ours,))
    reader.start()
    env = {**place.env, "TERM": "xterm-256color"}
    try:
        with running(["setsid", "--ctty", MSGCON], env, theirs, theirs) as process:
            yield
            assert process.poll() is None, "the console ended early"
    finally:
        os.close(theirs)
        reader.join()
        os.close(ours)


def measure(place: Place) -> Figures:
    time.sleep(SETTLING_SECONDS)
    first = frame_after(place, "echo")
    start = time.perf_counter()
    last = frame_after(place, f"wait {FRAMES}")
    rate = (last - first) / (time.perf_counter() - start)
    plots = msgcon(place, "dump", "--json", f"name=frame.ms frame>{first} frame<{last}")
    times = [json.loads(line)["fields"]["value"] for line in plots.splitlines()]
    return {"median": statistics.median(times), "p99": percentile(times, 99), "rate": rate}


def measure_attached(place: Place) -> Figures:
    with console(place):
        return measure(place)


def main() -> None:
    with scratch() as place:
        (place.path / "level.lua").write_text(LEVEL)
        with running([ENGINE_STUB, "--seed", "1", "--content", str(place.path)], place.env):
            frame_after(place, "step 600; resume")
            trials = {"alone": lambda: measure(place), "attached": lambda: measure_attached(place)}
            results = median_figures(trials, 3 * ROUNDS)
    alone, attached = results["alone"], results["attached"]
    table = Table("engine-stub with 10,000 walkers and a console")
    table.row("frames a second", attached["rate"], "Hz", at_least=59)
    table.versus("frame time", attached["median"], "alone", alone["median"], "ms", at_most=1.02)
    table.versus("frame time, p99", attached["p99"], "alone", alone["p99"], "ms")


if __name__ == "__main__":
    main()
