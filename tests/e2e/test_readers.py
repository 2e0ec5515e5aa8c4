"""Subscriptions: history, levels, gaps, the backlog, and readers that stop."""
import json
import os
import select
import socket
import subprocess
import time

from harness import PATIENCE, SANITIZER, freeze, parse_record, thaw, wait_for
from served import (MIB, SCALE, Ledger, anonymous_memory, assert_frames_go_on, read_through, run,
                    serve, subscribed)

# Checks each thread's order faster than Python could, and prints how many lines there were.
IN_ORDER = [
    "awk", "-F\t",
    '$6 == "emit" { split($9, w, " "); if (w[2] != ++seen[w[1]]) exit 1; n++ } END { print n }',
]


def start_tail(world, game, *options):
    """Returns once it is attached."""
    tail = world.start(
        "msgcon", "tail", "--raw", "-g", game.pid, *options,
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding=None, bufsize=0,
    )
    tail.first = tail.stdout.readline()
    assert b"starting" in tail.first
    return tail


def rest_of(tail):
    yield tail.first
    yield from open(tail.stdout.fileno(), "rb", closefd=False)


def test_attaching_late_shows_every_line_once_and_goes_on_live(world):
    game = serve(world)
    control = world.connect(game)
    past = run(control, "emit 20000")["end_seq"]
    readers = [subscribed(world, game) for _ in range(3)]
    live = run(control, "emit 500")["end_seq"]
    for reader in readers:
        records = read_through(reader, live)
        assert [record.seq for record in records] == list(range(1, live + 1))
        assert records[0].body == "starting" and records[past - 1].body == "0 20000 "


def test_subscribe_says_where_the_history_ends_and_can_start_anywhere(world):
    game = serve(world)
    control = world.connect(game)
    end = run(control, "emit 3000")["end_seq"]
    assert world.connect(game).call("subscribe")["result"] == {"seq": end}
    starts = [1, 2, 1500, end, end + 1, end + 50]
    readers = [subscribed(world, game, **{"from": start}) for start in starts]
    end = run(control, "emit 100")["end_seq"]
    for start, reader in zip(starts, readers):
        assert [record.seq for record in read_through(reader, end)] == list(range(start, end + 1))


def test_a_level_hides_lower_records(world):
    game = serve(world)
    plain = world.connect(game)
    plain.send("SUBSCRIBE Warn")
    assert plain.line() == "ok\n" and json.loads(plain.line())["method"] == "hello"
    by_name, by_number = [subscribed(world, game, level=level) for level in ("ERROR", 5)]
    readers = {3: plain, 4: by_name, 5: by_number}
    end = run(world.connect(game), "levels")["end_seq"]
    for level, reader in readers.items():
        assert [record.level for record in read_through(reader, end)] == list(range(level, 6))


def test_subscribing_again_changes_the_level_and_repeats_nothing_unless_asked(world):
    client = subscribed(world, serve(world), level="fatal")
    run(client, "levels")
    client.call("subscribe", level="error")
    end = run(client, "levels")["end_seq"]
    assert [record.level for record in client.records] == [5, 4, 5]
    client.call("subscribe", **{"from": 1})
    assert Ledger(client.input, until=end).records == end


def test_a_subscription_outlasts_a_half_close(world):
    game = serve(world)
    client = subscribed(world, game)
    client.socket.shutdown(socket.SHUT_WR)
    run(world.connect(game), "wait 50; levels; quit")
    assert Ledger(client.input).bye


def test_lines_that_aged_out_before_attaching_are_a_notice(world):
    game = serve(world)
    end = run(world.connect(game), "emit 12000 size=1000")["end_seq"]
    ledger = Ledger(subscribed(world, game).input, until=end)
    assert [(gap["aged_out"], gap["from"] > 500) for gap in ledger.gaps] == [(True, True)]
    assert ledger.records > 7500


def test_a_million_lines_from_each_of_four_threads_reach_a_lossless_reader_and_the_file(world):
    count = 1_000_000 // SCALE
    game = serve(world, env={"LMSG_FILE": "game.log"})
    tail = start_tail(world, game, "--lossless")
    with subprocess.Popen(IN_ORDER, stdin=tail.stdout, stdout=subprocess.PIPE) as checker:
        run(world.connect(game), f"emit {count} threads=4; quit")
        assert game.wait(PATIENCE) == 0
        in_file = subprocess.check_output([*IN_ORDER, world.path / "game.log"])
        assert int(checker.communicate()[0]) == int(in_file) == 4 * count
    assert tail.wait(PATIENCE) == 0


def test_a_stopped_reader_at_100000_lines_a_second_loses_nothing_and_slows_nothing(world):
    game = serve(world)
    control = world.connect(game)
    tail = start_tail(world, game)
    freeze(tail)
    # Ten seconds' worth of lines, by default sent at twice the rate.
    rate = os.environ.get("MSGCON_RATE", "200000")
    end = run(control, f"emit {1_000_000 // SCALE} size={20 * SCALE} rate={rate}")["end_seq"]
    assert_frames_go_on(control)
    thaw(tail)
    ledger = Ledger(rest_of(tail), until=end)
    assert ledger.records == end and not ledger.gaps


def test_past_the_backlog_limit_the_gap_is_exact_and_memory_is_flat_and_comes_back(world):
    game = serve(world)
    control = world.connect(game)
    run(control, "emit 100 size=8000")
    tail = start_tail(world, game)
    before = anonymous_memory(game)
    freeze(tail)
    run(control, "emit 36000 size=8000")
    at_limit = anonymous_memory(game)
    end = run(control, "emit 12000 size=8000")["end_seq"]
    assert SANITIZER or 250 * MIB < at_limit - before < 280 * MIB
    assert SANITIZER or anonymous_memory(game) < at_limit + 4 * MIB
    thaw(tail)
    lines = rest_of(tail)
    ledger = Ledger(lines, until=end)
    (gap,) = ledger.gaps
    assert "aged_out" not in gap and ledger.records + gap["count"] == end
    wait_for(lambda: SANITIZER or anonymous_memory(game) < before + 8 * MIB, "memory to come back")
    run(control, "quit")
    ledger.read(lines)
    assert tail.wait(PATIENCE) == 5 and game.wait(PATIENCE) == 0


def test_a_lossless_reader_holds_the_game_up_until_it_takes_nothing_for_five_seconds(world):
    games = [serve(world), serve(world)]
    slow, stopped = [subscribed(world, game, lossless=True) for game in games]
    held, released = controls = [world.connect(game) for game in games]
    start = time.monotonic()
    for control in controls:
        control.request("exec", line="emit 20000 size=1000")
    ledger = Ledger()

    def trickle(control):
        ledger.read(slow.input, until=ledger.next + 1)
        return select.select([control.socket], [], [], 0.05)[0]

    wait_for(lambda: trickle(released), "the game whose reader stopped")
    assert time.monotonic() - start > 4.9
    assert not any(trickle(held) for _ in range(20))
    end = released.reply()["result"]["end_seq"]
    ledger.read(slow.input, until=end)
    assert ledger.records == Ledger(stopped.input, until=end).records == end


def test_a_reply_does_not_wait_behind_a_backlog(world):
    game = serve(world)
    client = subscribed(world, game)
    control = world.connect(game)
    end = run(control, "emit 40000 size=1000")["end_seq"]
    client.request("exec", line="count")
    wait_for(lambda: run(control, "count 0")["value"] == 1)
    run(control, "wait 200")
    assert client.reply()["result"]["value"] == 1
    assert len(client.records) < end / 2


def test_a_reader_that_takes_nothing_does_not_keep_the_game_from_ending(world):
    game = serve(world)
    reader = subscribed(world, game, lossless=True)
    run(world.connect(game), "emit 5000 size=1000; quit")
    assert game.wait(PATIENCE) == 0
    assert b'"bye"' not in reader.input.read()


def test_a_message_past_the_limit_is_cut_and_says_how_much_is_lost(world):
    client = subscribed(world, serve(world))
    client.request("exec", line=f"emit 1 size={2 * MIB}")
    lines = iter(client.line, "")
    body = parse_record(next(line for line in lines if "\temit\t" in line)).body
    assert MIB - 1024 < body.count("x") <= MIB
    assert body.endswith(f"[cut: {2 * MIB - body.count('x')} more bytes]")
