"""The host is unharmed by what programs do: forks, exits, restarts, scarcity, a changed clock."""
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

import pytest
from harness import SANITIZER, parse_records, program, wait_for
from recorders import bodies, dump, state_of

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}


def play(world, scenario, *arguments, **options):
    result = world.run("host_posix", scenario, *arguments, **options)
    assert result.returncode == 0, result.stderr
    return result


def test_children_log_nothing_and_leave_the_game_as_it_was(world):
    # A child has only one of its parent's threads, which the sanitizers report at its exit.
    quiet = {"ASAN_OPTIONS": "detect_leaks=0", "TSAN_OPTIONS": "atexit_sleep_ms=0"}
    env = {name: f"{world.env[name]}:{option}" for name, option in quiet.items()}
    game = world.game("host_posix", "forks", env=env, **PIPES)
    assert game.stdout.readline() == "forked\n"
    assert state_of(world, game) in ("running", "stopped")
    assert world.connect(game).call("hello")["result"]["pid"] == game.pid
    assert bodies(world, "host", "channel:host") == ["before", "after"]
    assert bodies(world, "child", "channel:child") == []
    game.stdin.close()
    assert game.wait(60) == 0


def test_a_child_does_not_keep_a_dead_game_alive(world):
    game = world.game("host_posix", "orphan", **PIPES)
    client = world.connect(game)
    client.call("hello")
    print(file=game.stdin, flush=True)
    assert game.stdout.readline() == "forked\n"
    game.kill()
    game.wait()
    assert client.line() == ""
    assert state_of(world, game) == "crashed"
    game.stdin.close()
    assert game.stdout.read() == ""


@pytest.mark.parametrize("attempt", range(3))
def test_exit_from_any_thread_while_others_log(world, attempt):
    log = world.path / "game.log"
    play(world, "exit_from_a_thread", env={"LMSG_FILE": str(log)})
    assert "\tgoodbye\n" in log.read_text()
    assert " exited" in world.msgcon("list").stdout


@pytest.mark.skipif(SANITIZER == "thread", reason="it reports every exit() in a signal handler")
@pytest.mark.parametrize("attempt", range(8))
def test_exit_from_a_signal_handler_in_a_flood(world, attempt):
    game = world.game("host_posix", "exit_from_a_signal")
    client = world.connect(game)
    wait_for(lambda: client.call("hello")["result"]["next_seq"] > 20_000)
    game.terminate()
    assert game.wait(60) == 0


def test_start_stop_start_gives_each_run_a_recorder(world):
    play(world, "restarts")
    runs = [bodies(world, "host", "--file", path) for path in world.runtime.glob("host.*.rec")]
    assert sorted(runs) == [[]] + [[f"before run {n}", f"in run {n}"] for n in (1, 2, 3)]
    assert not list(world.runtime.glob("*.sock"))


def test_closed_standard_streams_stay_closed(world):
    done = world.path / "done"
    game = world.game("host_posix", "closed_streams", done, env={"LMSG_FILE": "game.log"})
    for _ in range(4):
        assert world.connect(game).call("exec", line="echo hi")["result"]["output"].strip() == "hi"
    done.touch()
    assert game.wait(60) == 0
    assert bodies(world, "host", "--file", "game.log") == ["no streams"]


def test_a_game_with_few_or_no_free_descriptors_runs_on(world):
    play(world, "few_descriptors", env={"LMSG_FILE": "game.log"})
    assert bodies(world, "host", "-g", "host")[-1] == "24 spare"


def test_short_lived_threads_share_a_few_rings(world):
    count = 1000 if SANITIZER else 10_000
    play(world, "short_lived_threads", count)
    assert sorted(bodies(world, "host")) == sorted(f"thread {n}" for n in range(count))
    assert next(world.runtime.glob("*.rec")).stat().st_blocks * 512 < 16 * 2**20


def test_a_module_may_be_unloaded_after_it_logged(world):
    play(world, "unloaded_module", program("plugin.so"))
    assert bodies(world, "plugin") == [f"round {n} of the plugin" for n in range(3)]


def test_a_handler_may_log_and_remove_itself(world):
    play(world, "handler_that_removes_itself")
    assert bodies(world, "host") == ["first"]


def test_signals_locale_errno_and_streams_are_left_alone(world):
    result = play(world, "own_settings")
    assert (result.stdout, result.stderr) == ("", "")


@pytest.mark.skipif(SANITIZER == "thread", reason="hundreds of runs, with nothing for it to find")
@pytest.mark.parametrize("for_good", [False, True], ids=["alone", "and all after it"])
def test_each_allocation_may_fail(world, for_good):
    def starve(number):
        folder, log = world.path / f"r{number}", world.path / f"{number}.log"
        # With no memory at all, the exit would wait five seconds for the log file.
        env = {"LMSG_DIR": str(folder), "LMSG_FILE": "" if for_good else str(log)}
        result = world.run("starved_posix", number, *["from"] * for_good, env=env)
        assert result.returncode == 0, (number, result.stderr)
        started, allocations = map(int, result.stdout.split())
        if started == 0 and log.exists() and "log file" not in result.stderr:
            records = parse_records(log.read_text())
            lines = [record.body for record in records if record.channel == "starved"]
            marked = any(r.type == "Dropped" or "unknown site" in r.body for r in records)
            assert lines == ["line 1", "line 2", "line 3"] or marked, number
        assert all(path.suffix == ".rec" for path in folder.glob("*")), number
        shutil.rmtree(folder, ignore_errors=True)
        return allocations

    with ThreadPoolExecutor(2) as pool:
        assert len(list(pool.map(starve, range(1, starve(10**9) + 1)))) > 100


def times_of(world, count, shift, clock):
    """For each round: the system clock before the call, the record's time, and the clock after."""
    world.run("clocks_posix", count, shift, env={"LMSG_CLOCK": clock})
    records = parse_records(dump(world))
    assert len(records) == 2 * count
    for first, second in zip(records[::2], records[1::2]):
        printed = datetime.strptime(first.time, "%Y-%m-%dT%H:%M:%S.%fZ")
        printed_us = round(printed.replace(tzinfo=timezone.utc).timestamp() * 1e6)
        yield int(first.body), printed_us, int(second.body)


@pytest.mark.parametrize("clock", ["", "portable"])
def test_printed_times_are_within_a_millisecond_of_the_system_clock(world, clock):
    rounds = int(os.environ.get("MSGCON_CLOCK_ROUNDS", "60"))  # of 10 ms each
    for before, printed, after in times_of(world, rounds, 0, clock):
        assert before - 1000 <= printed <= after + 1000


@pytest.mark.parametrize("shift", [-86400, 3600])
def test_times_follow_a_change_of_the_wall_clock(world, shift):
    times = list(times_of(world, 60, shift, ""))
    for before, printed, after in times:
        assert any(before - 1000 <= printed + lag <= after + 1000 for lag in (0, shift * 10**6))
    assert times[-2][0] - 1000 <= times[-2][1] <= times[-2][2] + 1000
