"""Reading: counting in a large log file beside lnav and ripgrep, and printing as text and JSON."""
import json
import random
import shutil
import subprocess
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench_logging import deliver
from measure import MSGCON, ROUNDS, Place, Table, medians, scratch, seconds

LARGE: int = 5_000_000
SMALL: int = 10_000
LNAV_ROUNDS: int = min(ROUNDS, 3)  # one takes it many seconds

# What is sought, our filter, and the same for ripgrep, which would also look at the other columns.
SEARCHES: list[tuple[str, str, list[str]]] = [
    ("a rare word", "deadlock", ["-iF", "deadlock"]),
    ("a common word", "stuck", ["-iF", "stuck"]),
    ("a Russian word", "герой", ["-iF", "герой"]),
    ("a pattern", r"/agent \d+7 stuck/", [r"agent \d+7 stuck"]),
    ("alternatives", "/timeout|refused|deadlock/", ["timeout|refused|deadlock"]),
    ("a pattern with no literal", r"/[a-z]{9}_\d{4}/", [r"[a-z]{9}_\d{4}"]),
]

LNAV_FORMAT: dict[str, object] = {
    "$schema": "https://lnav.org/schemas/format-v1.schema.json",
    "msgcon_log": {
        "title": "msgcon",
        "regex": {
            "record": {
                "pattern": r"^(?<timestamp>\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z)\t(?<seq>\d+)"
                r"\t(?<frame>\d+)\t(?<thread>[^\t]*)\t(?<level>\d)\t(?<channel>[^\t]*)"
                r"\t(?<type>[^\t]*)\t(?<source>[^\t]*)\t(?<body>.*)$"
            }
        },
        "level-field": "level",
        "level": dict(zip(("trace", "debug", "info", "warning", "error", "fatal"), "012345")),
        "sample": [{"line": "2027-01-02T09:00:00.123456Z\t1\t7\tmain\t2\tai\tLog\ta.c:8\tstuck"}],
    },
}


def message(chance: random.Random) -> str:
    """A record from its level on."""
    number, real = chance.randrange(10 ** chance.randint(1, 5)), chance.uniform(-500, 500)
    word = "".join(chance.choices("abcdefghilmnoprtuy", k=chance.randint(3, 14)))
    kinds: list[tuple[float, str]] = [
        (20, f"0\tinput\tMouseMoved\tinput.c:41\tx={real:.2f} y={-real / 3:.2f}"),
        (10, f'1\tcombat\tDamage\tcombat.c:31\ttarget={number} amount={real:.1f} cause="{word}"'),
        (20, f"1\trender.batch\tLog\tbatch.c:212\tdrew {number} triangles in {real:.3f} us"),
        (15, f"2\tai.path\tLog\tagent.c:88\tagent {number} stuck at {real:.1f}, {real * 2:.1f}"),
        (20, f"2\tresources\tLog\tloader.c:130\tloaded textures/{word}_{number}.png from cache"),
        (8, f"2\tnet\tLog\tsession.c:977\tplayer Zoë-{word} sent {{{number}}} in C:\\\\maps"),
        (3, f"2\tchat\tLog\tchat.c:70\t{word}: {chance.choice(['привет всем', 'где герой?', 'беги'])}"),
        (5, f"3\tphysics\tLog\tworld.c:56\tbody {number} left the world"),
        (2, f"4\tnet\tLog\tsocket.c:64\tconnection {number}: {chance.choice(['timeout', 'refused'])}"),
        (0.01, f"4\tjobs\tLog\tqueue.c:19\tpossible Deadlock on {word}"),
    ]
    return chance.choices([text for _, text in kinds], [weight for weight, _ in kinds])[0]


def write_log(path: Path, count: int) -> None:
    chance = random.Random(count)
    messages = [message(chance) for _ in range(min(count, 100_000))]
    with path.open("w", encoding="utf-8") as file:
        for second in range(count // 10_000):
            clock = f"2027-01-02T09:{second // 60:02}:{second % 60:02}"
            file.write("".join(
                f"{clock}.{seq % 10_000:04}00Z\t{seq + 1}\t{seq // 167}\tmain\t{text}\n"
                for seq, text in enumerate(chance.choices(messages, k=10_000), second * 10_000)
            ))


def counted(command: Sequence[str], env: dict[str, str], counts: set[int]) -> float:
    """Times a command whose last word of output is a count, and notes the count."""
    start = time.perf_counter()
    output = subprocess.run(command, env=env, stdout=subprocess.PIPE, check=False).stdout
    elapsed = time.perf_counter() - start
    counts.add(int(output.split()[-1]))
    return elapsed * 1000


def race(ours: list[str], peer: list[str], env: dict[str, str], rounds: int) -> tuple[float, float]:
    """Both times in milliseconds. The two must agree on the count."""
    counts: set[int] = set()
    times = medians({"ours": partial(counted, ours, env, counts),
                     "peer": partial(counted, peer, env, counts)}, rounds)
    assert len(counts) == 1, f"{ours} and {peer} counted {counts}"
    return times["ours"], times["peer"]


def beside_ripgrep(table: Table, place: Place, log: Path, size: str) -> None:
    for what, ours, theirs in SEARCHES:
        times = race([MSGCON, "dump", "--count", "--file", str(log), ours],
                     ["rg", "--count", "--include-zero", *theirs, str(log)], place.env, ROUNDS)
        table.versus(f"dump --count, {size}: {what}", times[0], "ripgrep", times[1], "ms", at_most=2)


def lnav_command(place: Place) -> list[str]:
    """lnav with no screen, knowing the format of a record."""
    formats = place.path / "lnav" / "formats" / "msgcon"
    formats.mkdir(parents=True, exist_ok=True)
    (formats / "format.json").write_text(json.dumps(LNAV_FORMAT))
    return ["lnav", "-n", "-I", str(place.path / "lnav")]


def beside_lnav(table: Table, place: Place, log: Path) -> None:
    lnav = lnav_command(place)
    count = ["-c", ";SELECT count(*) FROM msgcon_log", str(log)]
    for what, ours, theirs in (("a level", "level>=warn", ":set-min-log-level warning"),
                               ("a word", "stuck", ":filter-in stuck")):
        times = race([MSGCON, "dump", "--count", "--file", str(log), ours],
                     [*lnav, "-c", theirs, *count], {**place.env, "HOME": str(place.path)},
                     LNAV_ROUNDS)
        table.versus(f"dump --count, 5 M lines: {what}", times[0], "lnav", times[1], "ms",
                     at_most=1 / 5)


def printing(table: Table, place: Place, log: Path) -> None:
    dump = [MSGCON, "dump", "--file", str(log)]
    times = medians({"text": partial(seconds, dump, place.env),
                     "JSON": partial(seconds, [*dump, "--json"], place.env)})
    for style, elapsed in times.items():
        table.row(f"dump as {style}, 5 M lines", LARGE / elapsed / 1e6, "M lines/s")


def tailing(table: Table, place: Place) -> None:
    def rate(kind: str, style: list[str]) -> float:
        return deliver(place, kind, LARGE, style=style)["rate"]

    kinds = {"mix": "the mix", "abroad": "text from abroad", "publish": "typed messages"}
    for kind, name in kinds.items():
        rates = medians({"text": partial(rate, kind, []), "JSON": partial(rate, kind, ["--json"])})
        for style, least in (("text", 5), ("JSON", 3)):
            table.row(f"tail as {style}, {name}", rates[style], "M lines/s", at_least=least)


def main() -> None:
    table = Table("Reading")
    with scratch() as place:
        small, large = place.path / "small.log", place.path / "large.log"
        write_log(small, SMALL)
        write_log(large, LARGE)
        tailing(table, place)
        printing(table, place, large)
        if shutil.which("rg"):
            beside_ripgrep(table, place, small, "10 k lines")
            beside_ripgrep(table, place, large, "5 M lines")
        else:
            table.skip("dump --count beside ripgrep", "ripgrep is not installed")
        if shutil.which("lnav"):
            beside_lnav(table, place, large)
        else:
            table.skip("dump --count beside lnav", "lnav is not installed")


if __name__ == "__main__":
    main()
