"""The last line survives: what a recorder gives back from a game that is dead, stopped or busy."""
import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from harness import freeze, parse_records, thaw, wait_for
from recorders import LAST_BYTES, Torrent, check_recovered, state_of

KILLS = int(os.environ.get("MSGCON_KILLS", "6"))
FIRST_KILL = int(os.environ.get("MSGCON_FIRST_KILL", "0"))


def check_halted(game):
    """A halted thread may have committed one call that has not returned."""
    raw = game.dump()
    returned = game.returned()
    if check_recovered(raw, returned, [count + 1 for count in returned]):
        assert len(raw) >= LAST_BYTES
    return raw


@pytest.mark.parametrize("seed", range(FIRST_KILL, FIRST_KILL + KILLS))
def test_sigkill_at_a_random_moment_loses_no_call_that_returned(world, seed):
    chance = random.Random(seed)
    game = Torrent(world, chance.choice([2, 4, 8]), chance.choice([0, 100, 5000, 50000])).start()
    enough = chance.choice([20_000, 200_000] if seed % 3 else [0, 100])
    wait_for(lambda: sum(game.returned()) >= enough)
    time.sleep(chance.random() / 100)  # only picks the moment
    game.process.kill()
    game.process.wait()
    check_halted(game)


@pytest.mark.parametrize(
    "end, status, state",
    [
        ("segv", -signal.SIGSEGV, "crashed"),
        ("abort", -signal.SIGABRT, "crashed"),
        ("kill", -signal.SIGKILL, "crashed"),
        ("exit", 0, "exited"),
    ],
)
def test_the_last_words_outlive_the_game(world, end, status, state):
    game = Torrent(world, 2, lines=500, end=end).run()
    assert game.process.returncode == status
    records = parse_records(check_halted(game))
    assert len(records) == 1001
    assert (records[-1].level, records[-1].body) == (5, f"last words before {end}")
    assert state_of(world, game.process) == state


def test_a_game_at_a_breakpoint_shows_the_line_before_it(world):
    game = Torrent(world, 1, lines=10, end="stop").start()
    os.waitid(os.P_PID, game.process.pid, os.WSTOPPED | os.WNOWAIT)
    assert parse_records(game.dump())[-1].body == "last words before stop"
    wait_for(lambda: state_of(world, game.process) == "stopped")
    thaw(game.process)
    assert game.process.wait(60) == 0
    assert len(parse_records(game.dump())) == 11


def test_an_idle_game_is_running_again_once_it_is_resumed(world):
    game = Torrent(world, 1, lines=1, end="wait", stdin=subprocess.PIPE).start()
    freeze(game.process)
    wait_for(lambda: state_of(world, game.process) == "stopped")
    thaw(game.process)
    wait_for(lambda: state_of(world, game.process) == "running")


def test_a_flood_can_be_read_while_it_is_stopped_and_goes_on(world):
    game = Torrent(world, 3, large_every=2000).start()
    for _ in range(2):
        before = sum(game.returned())
        wait_for(lambda: sum(game.returned()) > before + 30_000)
        freeze(game.process)
        check_halted(game)
        thaw(game.process)


@pytest.mark.parametrize("large_every", [0, 500])
def test_a_flood_can_be_read_while_it_runs(world, large_every):
    game = Torrent(world, 3, large_every).start()
    for _ in range(max(2, KILLS // 4)):
        before = game.returned()
        raw = game.dump()
        freeze(game.process)
        check_recovered(raw, before, [count + 1 for count in game.returned()])
        thaw(game.process)


def test_a_copy_reads_as_the_recorder_does(world):
    game = Torrent(world, 2, large_every=1000, lines=3000, end="kill").run()
    copy = shutil.copy(game.process.recorder, world.path / "crash copy")
    original = parse_records(check_halted(game))
    shutil.rmtree(world.runtime)
    assert parse_records(world.msgcon("dump", "--file", copy, "--raw").stdout) == original


def test_a_copy_made_while_the_game_runs_holds_its_lines(world):
    game = Torrent(world, 2, lines=100, end="wait", stdin=subprocess.PIPE).start()
    wait_for(lambda: "last words" in game.dump())
    copy = shutil.copy(game.process.recorder, world.path / "copy.rec")
    dump = world.msgcon("dump", "--file", copy, "--json")
    assert [json.loads(line)["seq"] for line in dump.stdout.splitlines()] == list(range(1, 202))


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda data: data[:8] + (7).to_bytes(4, "little") + data[12:], "version 7"),
        (lambda data: data[:20000], "cut short"),
        (lambda data: data.replace(b"torrent", b"tor\x1bent"), "damaged"),
    ],
)
def test_a_recorder_that_cannot_be_read_is_refused_by_name(world, spoil, cause):
    recorder = Torrent(world, 1, lines=5).run().process.recorder
    recorder.write_bytes(spoil(recorder.read_bytes()))
    for choice in (["--file", recorder], ["-g", "torrent"]):
        dump = world.msgcon("dump", *choice)
        assert (dump.returncode, dump.stdout) == (2, "")
        assert str(recorder) in dump.stderr and cause in dump.stderr


def test_a_wild_write_costs_only_the_lines_that_it_hit(world):
    recorder = Torrent(world, 1, lines=5).run().process.recorder
    whole = world.msgcon("dump", "--raw").stdout.splitlines()
    recorder.write_bytes(recorder.read_bytes().replace(b"Z\t2\t", b"\xdd" * 4))
    dump = world.msgcon("dump", "--raw")
    assert dump.stdout.splitlines() == whole[:1] + whole[2:] and len(whole) > 5
    assert dump.returncode == 2 and f"{recorder}: the recorder is damaged" in dump.stderr
    count = world.msgcon("dump", "--count")
    assert (count.returncode, count.stdout) == (2, f"{len(whole) - 1}\n")
