"""`msgcon dump` on log files, text logs, pipes and recorders, in each style."""
import fcntl
import gzip
import json
import os
import pty
import subprocess
import termios

import pytest

from harness import parse_records, wait_for

HELLO = (
    '{"jsonrpc":"2.0","method":"hello","params":'
    '{"protocol":1,"name":"arena","pid":7,"run":"r","clock":1}}\n'
)
GAP = '{"jsonrpc":"2.0","method":"gap","params":{"from":4,"to":9,"count":6}}\n'


def record(seq, body, level=2, channel="ai.path", type="Log"):
    return f"2027-01-02T09:00:00.123456Z\t{seq}\t7\tmain\t{level}\t{channel}\t{type}\ta.c:1\t{body}\n"


RECORDS = [
    record(1, "agent 3 stuck"),
    record(2, 'amount=12.5 cause="a\\n\\"b\\"" at=1,-inf,1e-07 on=true kind=lava', 1, "combat", "Hit"),
    record(3, "é\\xff \\x1b[2J\\r\\\\ \u202eabc", 4),
]
LOG = HELLO + "".join(RECORDS)


def dump(world, content, *arguments, zone="UTC", **options):
    path = world.path / "game.log"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return world.msgcon("dump", "--file", path, *arguments, env={"TZ": zone}, **options)


def test_text_is_aligned_safe_and_in_local_time(world):
    result = dump(world, LOG, zone="EAST-5:30")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.splitlines() == [
        "14:30:00.123  INFO   ai.path       agent 3 stuck",
        "14:30:00.123  DEBUG  combat        Hit " + RECORDS[1].split("\t")[-1].rstrip(),
        "14:30:00.123  ERROR  ai.path       é\\xff \\x1b[2J\\r\\ \\u202eabc",
    ]


def test_json_has_the_columns_and_the_fields(world):
    first, typed, odd = map(json.loads, dump(world, LOG, "--json").stdout.splitlines())
    assert first == {
        "time": "2027-01-02T09:00:00.123456Z", "seq": 1, "frame": 7, "thread": "main", "level": 2,
        "channel": "ai.path", "type": "Log", "source": "a.c:1", "body": "agent 3 stuck",
    }
    assert typed["fields"] == {
        "amount": 12.5, "cause": 'a\n"b"', "at": [1, "-inf", 1e-07], "on": True, "kind": "lava"
    }
    assert odd["body"] == "é\ufffd \x1b[2J\r\\ \u202eabc"


def on_terminal(world, *arguments, **environment):
    (world.path / "game.log").write_bytes((LOG + record(4, "raw \x1b]0;title\x07")).encode())
    ours, theirs = pty.openpty()
    world.msgcon("dump", "--file", "game.log", *arguments, stdout=theirs,
                 env={"TERM": "xterm", "NO_COLOR": "", **environment})
    os.write(theirs, b"END")
    shown = b""
    while not shown.endswith(b"END"):
        shown += os.read(ours, 65536)
    os.close(ours)
    os.close(theirs)
    return shown.decode()


def test_colour_only_on_a_terminal_and_game_text_never_acts(world):
    coloured = on_terminal(world)
    assert "\x1b[31m" in coloured and "\x1b[2J" not in coloured and "\x1b]" not in coloured
    for shown in (on_terminal(world, NO_COLOR="1"), on_terminal(world, "--raw"),
                  on_terminal(world, "--json")):
        assert "stuck" in shown and not set(shown) & set("\x1b\x07\u202e")


@pytest.mark.parametrize("arguments, count", [
    ([], 3), (["-l", "info"], 2), (["stuck"], 1), (["amount>12", "or", "level=error"], 2),
    (["game:arena"], 3), (["game:game"], 0), (["-l", "error", "stuck or abc"], 1),
])
def test_count(world, arguments, count):
    result = dump(world, LOG, "--count", *arguments)
    assert (result.returncode, result.stdout) == (0, f"{count}\n")


def test_no_filter_hides_a_gap_or_dropped_calls(world):
    dropped = record(10, "count=5", 3, "lmsg", "Dropped")
    content = LOG + GAP + dropped + record(11, "filler") * 50
    result = dump(world, content, "--raw", "-l", "fatal", "nothing")
    gap, shown = result.stdout.splitlines(keepends=True)
    assert json.loads(gap) == json.loads(GAP) and shown == dropped
    assert "6 lines lost (seq 4 to 9)" in result.stderr
    counted = dump(world, content, "--count", "nothing")
    assert counted.stdout == "0\n" and "count=5" in counted.stderr


def test_a_bad_filter_is_pointed_at(world):
    result = dump(world, LOG, "stuck level>=loud")
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.splitlines()[1:] == ["  stuck level>=loud", " " * 15 + "^"]


@pytest.mark.parametrize("content", [
    "\ufeff" + LOG, LOG.replace("\n", "\r\n"), LOG[:-1], "\n" + LOG.replace("\n", "\n\n"),
], ids=["bom", "crlf", "no-last-end", "blank-lines"])
def test_a_log_as_editors_save_it(world, content):
    result = dump(world, content, "--raw")
    assert (result.returncode, result.stdout) == (0, "".join(RECORDS))


@pytest.mark.parametrize("content, cause", [
    (LOG.encode("utf-16"), "UTF-16"), (LOG.encode("utf-16-le"), "UTF-16"),
    (gzip.compress(LOG.encode(), mtime=0), "compressed"), (LOG.replace("\n", "\r"), "CR alone"),
    (LOG.replace('"protocol":1', '"protocol":2'), "later version"),
], ids=["utf16", "utf16le", "gzip", "cr", "version"])
def test_what_cannot_be_read_is_refused_by_its_cause(world, content, cause):
    result = dump(world, content)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_a_missing_file_a_folder_and_a_full_disk(world):
    for path, cause in (("missing.log", "No such file"), (".", "directory")):
        result = world.msgcon("dump", "--file", path)
        assert result.returncode == 2 and cause in result.stderr
    with open("/dev/full", "w") as full:
        result = dump(world, LOG, stdout=full)
    assert result.returncode != 0 and "No space" in result.stderr


def test_damaged_lines_are_counted_and_the_rest_is_read(world):
    result = dump(world, LOG + "junk\n" + "9" * 6_000_000 + "\n" + record(4, "after"), "--raw")
    assert result.stdout == "".join(RECORDS) + record(4, "after")
    assert result.returncode == 2
    assert "not a record: junk" in result.stderr and "2 damaged lines" in result.stderr


@pytest.mark.parametrize("long", [0, 300_000])
def test_a_large_file_comes_back_whole(world, long):
    lines = [record(seq, "x" * (long if seq == 60_000 else seq % 99)) for seq in range(1, 70_000)]
    assert dump(world, "".join(lines)[:-1], "--raw").stdout == "".join(lines)


def test_a_file_that_shrinks_just_ends(world):
    path = world.path / "big.log"
    path.write_text("".join(record(seq, "x" * 50) for seq in range(1, 50_001)))
    reader = world.start("msgcon", "dump", "--raw", "--file", path, stdout=subprocess.PIPE)
    first = reader.stdout.readline()
    os.truncate(path, 0)
    seqs = [found.seq for found in parse_records(first + reader.stdout.read())]
    assert reader.wait() == 0 and seqs == list(range(1, len(seqs) + 1)) and len(seqs) < 50_000


@pytest.mark.parametrize("content", ["\ufeff" + LOG, "\ufeff\x1b[31mERROR: é\r\nlast"],
                         ids=["log", "text"])
def test_a_pipe_that_gives_a_byte_at_a_time(world, content):
    reader = world.start("msgcon", "dump", "--raw", "--file", "-", stdin=subprocess.PIPE,
                         stdout=subprocess.PIPE)
    pipe = reader.stdin.fileno()
    for byte in content.encode():
        os.write(pipe, bytes([byte]))
        wait_for(lambda: fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)) == bytes(4))
    piped = parse_records(reader.communicate()[0])
    whole = parse_records(dump(world, content, "--raw").stdout)
    assert len(whole) > 1 and [line[1:] for line in piped] == [line[1:] for line in whole]


def test_an_ordinary_text_log(world):
    content = (
        b"2027-03-04 10:00:00.5 INFO [net] up\n\tat a trace\n"
        b"[2027-03-04T10:00:01-02:00] \x1b[33mWARNING: bad \xff\x1b[0m\n"
        b"2027-03-04T10:00:02Z ERROR: 1%\r2027-03-04T10:00:03.123456789Z ERROR: 100%"
    )
    found = parse_records(dump(world, content, "--raw", zone="EAST-1").stdout)
    assert [(line.time[11:], line.seq, line.level, line.channel, line.body) for line in found] == [
        ("09:00:00.500000Z", 1, 2, "net", "2027-03-04 10:00:00.5 INFO [net] up"),
        ("09:00:00.500000Z", 2, 2, "output", "\\tat a trace"),
        ("12:00:01.000000Z", 3, 3, "output", "[2027-03-04T10:00:01-02:00] WARNING: bad \\xff"),
        ("10:00:03.123456Z", 4, 4, "output", "2027-03-04T10:00:03.123456789Z ERROR: 100%"),
    ]
    assert dump(world, content, "--count", "game:game level>=warn").stdout == "2\n"
    assert dump(world, "", "--count").stdout == "0\n"


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_a_no_break_space_in_a_timestamp_is_a_blank(world, space):
    content = f"2027-03-04{space}10:00:00.5+01:00{space}ERROR down\n"
    (line,) = parse_records(dump(world, content, "--raw").stdout)
    assert (line.time, line.level) == ("2027-03-04T09:00:00.500000Z", 4)


def test_a_file_given_as_a_filter_is_refused_and_a_folder_is_not(world):
    (world.path / "run.log").write_text("saved run.log in maps\n")
    (world.path / "maps").mkdir()
    result = world.msgcon("dump", "level>=info", "run.log")
    assert result.returncode == 2
    assert "--file run.log" in result.stderr and """'"run.log"'""" in result.stderr
    assert world.msgcon("dump", "--file", "run.log", "--count", '"run.log"', "maps").stdout == "1\n"


def test_with_no_game_it_says_where_it_looked(world):
    result = world.msgcon("dump")
    assert result.returncode == 3 and str(world.runtime) in result.stderr


def test_a_game_alive_then_dead_and_its_recorder_as_a_file(world):
    game = world.game()
    assert world.msgcon("exec", "flood", "100").returncode == 0
    for chosen in ([], ["-g", game.pid], ["-g", f"unix:{game.socket}"]):
        assert world.msgcon("dump", *chosen, "--count", "channel:flood").stdout == "100\n"
    game.kill()
    game.wait()
    for chosen in ([], ["-g", "engine-stub"], ["--file", game.recorder]):
        result = world.msgcon("dump", *chosen, "--count", "channel:flood game:engine-stub")
        assert (result.returncode, result.stdout) == (0, "100\n") and "crashed" in result.stderr
