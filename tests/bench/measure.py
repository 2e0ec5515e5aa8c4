"""What the benchmarks share: a scratch runtime folder, interleaved medians and a table of verdicts.

    with scratch() as place:
        times = medians({"ours": lambda: seconds([MSGCON, ...], place.env), "peer": ...})
    table = Table("Reading a file")
    table.versus("open", times["ours"], "lnav", times["peer"], "s", at_most=1 / 3)
    table.row("start", 2.1, "ms", at_most=5)
"""
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

SOURCE: Path = Path(__file__).resolve().parents[2]
BUILD: Path = Path(os.environ.get("MSGCON_BUILD", SOURCE / "build")).resolve()
MSGCON: str = str(BUILD / "console-tui" / "msgcon")
ENGINE_STUB: str = str(BUILD / "engine-stub" / "engine-stub")
ROUNDS: int = int(os.environ.get("MSGCON_BENCH_ROUNDS", 5))

Figures = dict[str, float]
Result = TypeVar("Result")


def program(name: str) -> str:
    """The path of a program built from tests/bench/programs."""
    return str(BUILD / "tests" / "bench" / name)


@dataclass
class Place:
    """A scratch folder, and an environment whose runtime and XDG folders are scratch too."""

    path: Path
    runtime: Path
    env: dict[str, str]


@contextmanager
def scratch() -> Iterator[Place]:
    """The runtime folder lies in shared memory where there is any, as it does by default."""
    shared = "/dev/shm" if os.path.isdir("/dev/shm") else None
    with tempfile.TemporaryDirectory() as path, tempfile.TemporaryDirectory(dir=shared) as runtime:
        env = {key: value for key, value in os.environ.items() if not key.startswith("LMSG_")}
        env["LMSG_DIR"] = runtime
        for kind in ("CONFIG", "STATE", "CACHE", "DATA"):
            env[f"XDG_{kind}_HOME"] = str(Path(path) / kind.lower())
        yield Place(Path(path), Path(runtime), env)


@contextmanager
def running(
    command: Sequence[str],
    env: Mapping[str, str],
    stdin: int = subprocess.DEVNULL,
    stdout: int = subprocess.DEVNULL,
) -> Iterator[subprocess.Popen[bytes]]:
    """A background process, killed at the end of the block."""
    with subprocess.Popen(command, env=env, stdin=stdin, stdout=stdout) as process:
        try:
            yield process
        finally:
            process.kill()


def seconds(command: Sequence[str], env: Mapping[str, str] | None = None) -> float:
    """The wall time of a command that must succeed. Its output goes to the null device."""
    start = time.perf_counter()
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def parse_figures(output: str) -> Figures:
    """Reads the `name=number` words that a benchmark program prints."""
    pairs = (word.split("=") for word in output.split())
    return {name: float(number) for name, number in pairs}


def figures(command: Sequence[str], env: Mapping[str, str] | None = None) -> Figures:
    """Runs a benchmark program that must succeed, and returns what it printed."""
    return parse_figures(subprocess.check_output(command, env=env, text=True))


def interleaved(trials: Mapping[str, Callable[[], Result]], rounds: int) -> list[dict[str, Result]]:
    """Runs the trials round after round, so that a noisy moment hurts all alike. Each round has its
    own order, since a trial feels the one before it."""
    chance = random.Random(0)
    orders = (chance.sample(list(trials), len(trials)) for _ in range(rounds))
    return [{name: trials[name]() for name in order} for order in orders]


def median_figures(
    trials: Mapping[str, Callable[[], Figures]], rounds: int = ROUNDS
) -> dict[str, Figures]:
    """The median of each figure of each trial."""
    results = interleaved(trials, rounds)
    return {
        name: {key: statistics.median(result[name][key] for result in results) for key in first}
        for name, first in results[0].items()
    }


def medians(trials: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> Figures:
    """As median_figures, for trials that give one number each."""
    results = interleaved(trials, rounds)
    return {name: statistics.median(result[name] for result in results) for name in trials}


def percentile(samples: Sequence[float], percent: float) -> float:
    return sorted(samples)[min(len(samples) - 1, int(len(samples) * percent / 100))]


def _amount(number: float, unit: str) -> str:
    return f"{number:,.0f} {unit}" if abs(number) >= 999.5 else f"{number:.3g} {unit}"


class Table:
    """Prints rows in Markdown as they come. A row with no bound has no verdict."""

    def __init__(self, title: str) -> None:
        print(f"\n## {title}\n")
        self._print("what", "measured", "peer", "target", "verdict")
        self._print(*["---"] * 5)

    def row(
        self,
        what: str,
        value: float,
        unit: str,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """A figure against a bound of its own."""
        self._print(what, _amount(value, unit), "", *self._judge(value, unit, at_least, at_most))

    def versus(
        self,
        what: str,
        value: float,
        peer: str,
        peer_value: float,
        unit: str,
        at_least: float | None = None,
        at_most: float | None = None,
    ) -> None:
        """A figure beside a peer's. The bound is on value / peer_value."""
        ratio = value / peer_value
        self._print(
            what,
            f"{_amount(value, unit)} ({_amount(ratio, 'x')})",
            f"{peer} {_amount(peer_value, unit)}",
            *self._judge(ratio, "x", at_least, at_most),
        )

    def skip(self, what: str, reason: str) -> None:
        self._print(what, "", "", "", f"skipped: {reason}")

    @staticmethod
    def _judge(
        value: float, unit: str, at_least: float | None, at_most: float | None
    ) -> tuple[str, str]:
        if at_least is not None:
            return f">= {_amount(at_least, unit)}", "met" if value >= at_least else "MISSED"
        if at_most is not None:
            return f"<= {_amount(at_most, unit)}", "met" if value <= at_most else "MISSED"
        return "", ""

    @staticmethod
    def _print(*cells: str) -> None:
        padded = (cell.ljust(width) for cell, width in zip(cells, (52, 26, 24, 16, 7)))
        print("|", " | ".join(padded), "|", flush=True)
