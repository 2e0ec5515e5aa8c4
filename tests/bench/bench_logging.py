"""What logging costs a game and how fast its lines arrive, beside spdlog and Quill.

Arguments pick among the tables: calls, delivery, threads, footprint.
"""
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from measure import (
    BUILD,
    MSGCON,
    SOURCE,
    Figures,
    Place,
    Table,
    figures,
    median_figures,
    parse_figures,
    percentile,
    program,
    running,
    scratch,
)

LIBMSG: str = program("logging_c")
ATTACH_SECONDS: float = 0.1
FEW_LINES: int = 100_000
MANY_LINES: int = 8_000_000
PEER_LINES: int = 1_000_000  # a peer's rate is no better on more, and takes longer to learn

Peers = dict[str, str]  # a peer's name and its program
Process = subprocess.Popen[bytes]


def build_quill() -> str | None:
    """Quill is no Debian package, so it goes from conda-forge into the build folder."""
    folder = BUILD / "quill"
    built = folder / "logging_quill"
    sources = SOURCE / "tests" / "bench" / "programs"
    if not (folder / "include" / "quill").is_dir():
        install = ["micromamba", "create", "-y", "-p", str(folder), "-c", "conda-forge", "quill"]
        if not shutil.which(install[0]) or subprocess.run(install, capture_output=True).returncode:
            return None
    newest = max(path.stat().st_mtime for path in sources.glob("logging_*"))
    if not built.exists() or built.stat().st_mtime < newest:
        flags = ["-std=c++23", "-O3", "-DNDEBUG", "-pthread", "-isystem", str(folder / "include")]
        subprocess.run(["c++", *flags, sources / "logging_quill.cpp", "-o", built], check=True)
    return str(built)


def find_peers() -> Peers:
    peers: Peers = {}
    if quill := build_quill():
        peers["Quill"] = quill
    if Path(program("logging_spdlog")).exists():
        peers["spdlog"] = program("logging_spdlog")
    return peers


def compare(
    table: Table,
    results: dict[str, Figures],
    what: str,
    key: str,
    unit: str,
    peer: str = "Quill",
    ours: str = "C",
    **bound: float,
) -> None:
    if peer in results:
        table.versus(what, results[ours][key], peer, results[peer][key], unit, **bound)
    else:
        table.row(what, results[ours][key], unit)
        table.skip(f"the same beside {peer}", f"{peer} could not be installed")


@contextmanager
def tailed_game(
    place: Place, trial: list[str], output: int, style: Sequence[str] = ("--raw",)
) -> Iterator[tuple[Process, Process]]:
    """Starts a trial once `msgcon tail` has had time to attach. Neither may fail or lose a line."""
    with running([LIBMSG, *trial], place.env, subprocess.PIPE, subprocess.PIPE) as game:
        command = [MSGCON, "tail", *style, "--lossless", "--wait", "-g", str(game.pid)]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, env=place.env, stdout=output, stderr=pipe) as tail:
            assert game.stdin and tail.stderr
            time.sleep(ATTACH_SECONDS)
            game.stdin.close()
            yield game, tail
            notices = tail.stderr.read().decode()
            assert tail.wait() == 0 and game.wait() == 0 and "aged out" not in notices, notices


def deliver(
    place: Place, kind: str, lines: int, threads: int = 1, style: Sequence[str] = ("--raw",)
) -> Figures:
    """The clock stops at tail's notice that the game has exited, which follows its last line."""
    trial = [kind, str(lines), str(threads)]
    with tailed_game(place, trial, subprocess.DEVNULL, style) as (game, tail):
        assert game.stdout and tail.stderr
        notice = tail.stderr.readline()
        ended = time.monotonic()
        assert b"exited" in notice, notice
        result = parse_figures(game.stdout.read().decode())
    return {**result, "rate": lines / (ended - result["began"]) / 1e6}


def write_to_null(peer: str, kind: str, lines: int) -> Figures:
    output = subprocess.check_output([peer, kind, str(lines), "1"], input="", text=True)
    result = parse_figures(output)
    return {**result, "rate": lines / (result["ended"] - result["began"]) / 1e6}


def latency(place: Place) -> Figures:
    with tailed_game(place, ["latency"], subprocess.PIPE) as (_, tail):
        assert tail.stdout
        delays = [time.monotonic() - float(line.split(b"\t")[-1]) for line in tail.stdout]
    return {"p99": percentile(delays, 99) * 1e3}


def bench_calls(place: Place, peers: Peers) -> None:
    programs = {"C": LIBMSG, "C++": program("logging_cpp"), **peers}
    trials = {name: partial(figures, [path, "calls"], place.env) for name, path in programs.items()}
    results = median_figures({**trials, "own": partial(figures, [LIBMSG, "interfaces"], place.env)})
    table = Table("A call, with two ints and a double unless said otherwise")
    for language in ("C", "C++"):
        for key in ("warm_p50", "warm_p99", "cold_p50", "cold_p99"):
            what = f"enabled, {language}, {key.replace('_', ' ')}"
            compare(table, results, what, key, "ns", ours=language, at_most=1.1)
    compare(table, results, "enabled, C, the mix, warm p50", "mix_p50", "ns", at_most=1.1)
    compare(table, results, "enabled, C, warm p50", "warm_p50", "ns", "spdlog", at_most=1 / 20)
    for language in ("C", "C++"):
        table.row(f"disabled, {language}", results[language]["disabled"], "ns", at_most=1)
    own = results["own"]
    for what, key in (("typed publish", "publish_p50"), ("lmsg_write of 60 bytes", "write_p50")):
        table.versus(what, own[key], "a log call", own["log_p50"], "ns", at_most=2)
    table.versus("lmsg_vwrite", own["vwrite_p50"], "snprintf", own["snprintf_p50"], "ns", at_most=0.5)
    table.row("lmsg_frame with nothing to do", own["frame"], "ns", at_most=30)


def bench_delivery(place: Place, peers: Peers) -> None:
    table = Table("Lines delivered to `msgcon tail --raw --lossless`; peers' to the null device")
    for kind, name, factor in (("simple", "two ints and a %f", 5), ("mix", "the mix", 4)):
        for lines in (FEW_LINES, MANY_LINES):
            trials = {"C": partial(deliver, place, kind, lines)}
            for peer, path in peers.items():
                trials[peer] = partial(write_to_null, path, kind, min(lines, PEER_LINES))
            results = median_figures(trials)
            what = f"{name}, {lines:,} lines"
            compare(table, results, what, "rate", "M/s", at_least=factor)
        compare(table, results, what, "rate", "M/s", "spdlog", at_least=3)
        compare(table, results, f"{name}, the game's CPU a line", "cpu", "ns", at_most=1 / 3)
    names = {
        "publish": "typed messages of three fields",
        "write": "lmsg_write of 60 bytes",
        "vwrite": "lmsg_vwrite of two ints and a %f",
        "abroad": "text from abroad",
    }
    results = median_figures({kind: partial(deliver, place, kind, MANY_LINES) for kind in names})
    for kind, name in names.items():
        table.row(f"{name}, {MANY_LINES:,} lines", results[kind]["rate"], "M/s")


def bench_threads(place: Place, _: Peers) -> None:
    counts = (1, 4, 32)
    trials = {str(count): partial(deliver, place, "simple", MANY_LINES, count) for count in counts}
    results = median_figures(trials)
    table = Table("Logging threads, with lines delivered as above")
    alone = results["1"]["rate"]
    for count in counts[1:]:
        rate = results[str(count)]["rate"]
        table.versus(f"{count} threads", rate, "1 thread", alone, "M/s", at_least=0.7)
    table.row("libmsg's memory in a flood of 4 threads", results["4"]["memory"], "MB", at_most=16)


def bench_footprint(place: Place, peers: Peers) -> None:
    trials = {"C": partial(figures, [LIBMSG, "idle"], place.env)}
    trials["latency"] = partial(latency, place)
    if "Quill" in peers:
        trials["Quill"] = partial(figures, [peers["Quill"], "idle"])
    results = median_figures(trials)
    table = Table("A quiet game")
    compare(table, results, "idle CPU", "cpu", "% of a core", at_most=1 / 20)
    table.row("libmsg's memory, idle with 4 threads", results["C"]["memory"], "MB", at_most=16)
    compare(table, results, "a new thread's first call", "first", "us")
    table.row("lmsg_start", results["C"]["start"], "ms", at_most=5)
    table.row("from the call to tail's output, p99", results["latency"]["p99"], "ms", at_most=12)


TABLES: dict[str, Callable[[Place, Peers], None]] = {
    "calls": bench_calls,
    "delivery": bench_delivery,
    "threads": bench_threads,
    "footprint": bench_footprint,
}


def main() -> None:
    peers = find_peers()
    with scratch() as place:
        for name in sys.argv[1:] or TABLES:
            TABLES[name](place, peers)


if __name__ == "__main__":
    main()
