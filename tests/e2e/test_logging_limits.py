"""The limits on logging are marked clearly, and below them memory follows the size of the job."""
import os
import re

import pytest
from harness import SANITIZER, parse_records
from recorders import Torrent, dump

MIB = 2**20


def run(world, limit, count):
    world.run("limits_posix", limit, count)
    return parse_records(dump(world))


def count_dropped(records):
    return sum(int(r.body.removeprefix("count=")) for r in records if r.type == "Dropped")


def test_a_message_at_the_limit_is_whole(world):
    assert [record.body for record in run(world, "message", MIB)] == ["x" * MIB] * 2 + ["after"]


@pytest.mark.parametrize("excess", [1, 9 * MIB])
def test_a_message_past_the_limit_is_cut_and_says_by_how_much(world, excess):
    *cut, after = run(world, "message", MIB + excess)
    assert len(cut) == 2 and after.body == "after"
    for record in cut:
        assert record.body[:MIB] == "x" * MIB
        assert re.findall(r"\d+", record.body[MIB:]) == [str(excess)]


@pytest.mark.skipif(SANITIZER == "thread", reason="it needs gigabytes for so many threads")
def test_threads_past_the_limit_share_a_ring(world):
    records = run(world, "threads", 1100)
    assert sorted(int(record.body) for record in records) == list(range(1100))


def test_calls_before_the_start_are_kept_or_counted(world):
    records = run(world, "early", 100_000)
    kept = [int(record.body) for record in records if record.channel == "limits"]
    assert kept == list(range(len(kept))) and 40_000 < len(kept) < 100_000
    assert len(kept) + count_dropped(records) == 100_000


def test_a_realtime_threads_calls_are_kept_or_counted_even_in_a_crash(world):
    records = run(world, "realtime", 60_000)
    kept = [int(record.body) for record in records if record.channel == "limits"]
    assert kept == sorted(set(kept))
    assert len(kept) + count_dropped(records) == 60_000


def test_a_crash_with_many_sites_is_recovered(world):
    channels = [record.channel for record in run(world, "sites", 50_000)]
    assert channels == [f"limits.c{number}" for number in range(50_000)]


@pytest.mark.skipif(bool(SANITIZER), reason="a sanitizer's own memory would be measured")
def test_memory_does_not_grow_with_the_number_of_lines(world):
    def peak_kib(lines):
        game = Torrent(world, 2, lines=lines, end="stop").start().process
        os.waitid(os.P_PID, game.pid, os.WSTOPPED | os.WNOWAIT)
        with open(f"/proc/{game.pid}/status") as status:
            return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])

    assert peak_kib(1_000_000) < peak_kib(100_000) + 1024
