"""msgcon tail: the stream, its end, and the last lines of a game that stops or dies."""
import json
import os
import signal

import pytest
from cli import PIPE, Job, RemoteGame, bodies, notification, numbered, record_line
from harness import PATIENCE, freeze, parse_records, thaw, wait_for


def actor(world, *actions):
    return world.game("actor_posix", *actions, stdin=PIPE)


def cue(game):
    game.stdin.write("\n")
    game.stdin.flush()


def wait_until_stopped(game):
    os.waitid(os.P_PID, game.pid, os.WSTOPPED | os.WNOWAIT)


def attach(world, *options):
    """Follows an actor that has logged its first line."""
    job = Job(world, "tail", "--raw", "-t60", *options)
    job.wait_for("line 1\n")
    return job


def gaps(text):
    return [json.loads(line)["params"] for line in text.splitlines() if '"gap"' in line]


def test_a_late_reader_gets_every_line_once_and_then_live_ones(world):
    game = actor(world, "log=1000", "listen", "log=1000")
    job = attach(world)
    job.wait_for("line 1000\n")
    cue(game)
    assert job.wait() == 0
    assert bodies(job.output, "act") == numbered(2000)
    assert f"actor {game.pid} exited" in job.errors


def test_styles_levels_and_filters(world):
    game = world.game("engine-stub", "--paused")
    jobs = [
        Job(world, "tail", "channel:flood", "--json", "/2$/"),
        Job(world, "tail", "channel:flood"),
        Job(world, "tail", "--raw", "-l", "FATAL"),
    ]
    for job in jobs:
        job.wait_until_looking()
    world.connect(game).call("exec", line="flood 3")
    jobs[0].wait_for("line 2")
    jobs[1].wait_for("line 3")
    world.msgcon("exec", "crash")
    assert [job.wait() for job in jobs] == [3, 3, 3]
    assert json.loads(jobs[0].output)["body"] == "line 2"
    assert [line.split()[1:] for line in jobs[1].output.splitlines()] == [
        ["INFO", "flood", "line", number] for number in "123"
    ]
    assert [record.level for record in parse_records(jobs[2].output)] == [5]


def test_lossless_keeps_every_line_of_a_flood(world):
    game = actor(world, "log=1", "listen", "log=299999")
    job = attach(world, "--lossless")
    cue(game)
    assert job.wait() == 0
    assert bodies(job.output, "act") == numbered(300000)


def test_lines_that_aged_out_before_attaching_are_a_notice(world):
    game = actor(world, "log=200000", "stop", "listen")
    wait_for(lambda: "stopped" in world.msgcon("list").stdout)
    thaw(game)
    job = attach(world)
    job.wait_for("line 200000\n")
    cue(game)
    assert job.wait() == 0
    [gap] = gaps(job.output)
    assert gap["aged_out"] and str(gap["count"]) in job.errors.replace(",", "")
    assert len(bodies(job.output, "act")) + gap["count"] == 200000


def test_a_killed_games_last_lines_come_from_the_recorder(world):
    game = actor(world, "log=1", "listen", "log=4999", "kill")
    job = attach(world)
    cue(game)
    assert job.wait() == 3
    assert bodies(job.output, "act") == numbered(5000)
    assert f"actor {game.pid} crashed" in job.errors


def test_a_stopped_games_last_lines_show_and_do_not_repeat(world):
    stops = ["log=9", "same=3", "stop", "listen", "same=2", "log=10", "stop"]
    game = actor(world, "log=1", "listen", *stops, "same=1")
    job = attach(world)
    cue(game)
    expected = numbered(10) + ["again"] * 3
    wait_for(lambda: bodies(job.output, "act") == expected, "the last lines")
    job.wait_for("is stopped")
    wait_until_stopped(game)
    thaw(game)
    job.wait_for("is running again")
    cue(game)
    expected += ["again"] * 2 + numbered(20)[10:]
    wait_for(lambda: bodies(job.output, "act") == expected, "the last lines")
    wait_until_stopped(game)
    thaw(game)
    assert job.wait() == 0
    assert bodies(job.output, "act") == expected + ["again"]


@pytest.mark.parametrize("ending, status", [(signal.SIGCONT, 0), (signal.SIGKILL, 3)])
def test_attaching_to_a_stopped_game(world, ending, status):
    game = actor(world, "log=50", "stop")
    wait_until_stopped(game)
    job = attach(world)
    job.wait_for("line 50\n")
    game.send_signal(ending)
    assert job.wait() == status
    assert bodies(job.output, "act") == numbered(50)
    assert "is stopped" in job.errors


def test_a_reader_that_is_behind_finishes_from_the_recorder(world):
    game = actor(world, "log=1", "listen", "log=49999")
    job = attach(world)
    freeze(job.process)
    cue(game)
    assert game.wait(PATIENCE) == 0
    thaw(job.process)
    assert job.wait() == 0
    assert bodies(job.output, "act") == numbered(50000)


def test_a_reader_behind_the_recorder_counts_its_loss_and_exits_5(world):
    game = actor(world, "log=1", "listen", "log=249999")
    job = attach(world)
    freeze(job.process)
    cue(game)
    assert game.wait(PATIENCE) == 0
    thaw(job.process)
    assert job.wait() == 5
    received = bodies(job.output, "act")
    assert received[-1] == "line 250000"
    assert len(received) + sum(gap["count"] for gap in gaps(job.output)) == 250000


def test_a_stopped_games_backlog_follows_its_last_lines(world):
    game = actor(world, "log=1", "listen", "log=249999", "stop", "listen")
    job = attach(world)
    freeze(job.process)
    cue(game)
    wait_until_stopped(game)
    thaw(job.process)
    job.wait_for("line 250000\n")
    thaw(game)
    wait_for(lambda: job.output.count("\tact\t") >= 250000, "the backlog")
    cue(game)
    assert job.wait() == 0
    assert sorted(bodies(job.output, "act")) == sorted(numbered(250000))


@pytest.mark.parametrize("ending, status", [("log=0", 0), ("kill", 3)])
def test_a_run_between_two_looks_is_shown(world, ending, status):
    world.start("actor_posix", "log=9").wait()
    job = Job(world, "tail", "--raw", "--wait", "-t60")
    job.wait_until_looking()
    freeze(job.process)
    world.start("actor_posix", "log=3", ending).wait()
    thaw(job.process)
    assert job.wait() == status
    assert bodies(job.output, "act") == numbered(3)


def test_wait_takes_a_finished_run_by_pid_but_not_by_name(world):
    game = world.start("actor_posix", "log=3")
    game.wait()
    result = world.msgcon("tail", "--raw", "--wait", "-g", game.pid)
    assert (result.returncode, bodies(result.stdout, "act")) == (0, numbered(3))
    result = world.msgcon("tail", "--wait", "-g", "actor", "--timeout", "0.05")
    assert (result.returncode, result.stdout) == (4, "")


@pytest.mark.parametrize("piece", [1, 7, 4096])
def test_a_stream_may_be_cut_anywhere(world, piece):
    lines = [record_line(1, "{a} {"), record_line(2, '{"method":"bye"}'), record_line(6, "c")]
    gap = notification("gap", count=3, to=5, **{"from": 3})
    stream = lines[0] + lines[1] + gap + lines[2] + notification("bye", end_seq=6)
    result = world.msgcon("tail", "--raw", "-g", RemoteGame(world, stream, piece).address)
    assert result.returncode == 5
    assert parse_records(result.stdout) == parse_records("".join(lines))
    assert [gap["count"] for gap in gaps(result.stdout)] == [3]


@pytest.mark.parametrize(
    "ending, status, note",
    [
        (notification("bye", end_seq=1), 0, "remote 7 exited"),
        (notification("bye", end_seq=8), 5, "remote 7 exited"),
        (record_line(2, "torn")[:-1], 3, "remote 7 went away"),
    ],
)
def test_the_end_of_a_game_with_no_recorder_here(world, ending, status, note):
    remote = RemoteGame(world, record_line(1, "whole") + ending)
    result = world.msgcon("tail", "--raw", "-g", remote.address)
    assert (result.returncode, bodies(result.stdout, "fake")) == (status, ["whole"])
    assert note in result.stderr


@pytest.mark.parametrize("count", [1, 50000])
def test_a_closed_output_ends_it_quietly(world, count):
    actor(world, f"log={count}", "listen")
    process = world.start("msgcon", "tail", "channel:act", stdout=PIPE, stderr=PIPE)
    assert process.stdout.readline().endswith("line 1\n")
    process.stdout.close()
    assert process.wait(PATIENCE) == 0
    assert "output" not in process.stderr.read()


def test_a_full_disk_is_reported(world):
    actor(world, "log=1", "listen")
    with open("/dev/full", "w") as full:
        result = world.msgcon("tail", stdout=full)
    assert result.returncode == 2 and "No space left" in result.stderr


def with_default_interrupt():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_ctrl_c_leaves_whole_lines_in_a_file(world):
    actor(world, "log=1000000000")
    job = Job(world, "tail", "--raw", preexec_fn=with_default_interrupt)
    wait_for(lambda: job.paths[0].stat().st_size > 0)
    job.process.send_signal(signal.SIGINT)
    assert job.wait() == -signal.SIGINT
    assert job.output.endswith("\n")


def test_ctrl_c_ends_it_while_nobody_reads_its_output(world):
    actor(world, "log=50000", "listen")
    process = world.start("msgcon", "tail", stdout=PIPE, preexec_fn=with_default_interrupt)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.wait(PATIENCE) == -signal.SIGINT


@pytest.mark.parametrize("is_stopped", [False, True])
def test_dump_by_address_ends_with_what_is_stored(world, is_stopped):
    game = world.game("engine-stub", "--paused")
    world.msgcon("exec", "flood", "1000")
    if is_stopped:
        freeze(game)
    result = world.msgcon("dump", "-g", f"unix:{game.socket}", "--count", "channel:flood")
    assert (result.returncode, result.stdout) == (0, "1000\n")
