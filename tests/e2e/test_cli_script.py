"""msgcon script and msgcon replay."""
import subprocess

import pytest
from cli import Job, RemoteGame, notification
from harness import PATIENCE, parse_records, wait_for


@pytest.fixture
def game(world):
    return world.game("engine-stub", "--paused")


def script(world, text, *options, timeout=PATIENCE):
    (world.path / "s.msgcon").write_bytes(text if isinstance(text, bytes) else text.encode())
    return world.msgcon("script", "--timeout", timeout, *options, "s.msgcon")


def test_it_prints_its_commands_output(world, game):
    result = script(world, "echo a\nflood 1\nexpect line\nassert physics.gravity == -9.8\necho b")
    assert (result.returncode, result.stdout, result.stderr) == (0, "a\nb\n", "")


def test_it_stops_at_the_first_failure_with_its_place_cause_and_last_records(world, game):
    result = script(world, "flood 50\n\nset physics.gravity 99\necho after\n")
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr.startswith("msgcon: s.msgcon:3: ") and "99" in result.stderr
    assert "line 50" in result.stderr and "line 40" not in result.stderr
    assert script(world, "ecoh\n").returncode == 127


def test_a_mistyped_keyword_is_pointed_out(world, game):
    result = script(world, "expcet x\n")
    assert result.returncode == 127 and "`expect`?" in result.stderr


# Each ends with `quit`, so that an unmet expectation fails without waiting for a timeout.
@pytest.mark.parametrize(
    "lines, failing",
    [
        (["flood 3", "echo", "quit", 'expect "line 3"', 'expect "line 1"'], None),
        (["flood 2", "quit", "expect channel:flood", "expect channel:flood"], None),
        (["flood 1", "quit", "expect channel:flood", "expect channel:flood"], 4),
        (["flood 2", 'expect "line 1"', "quit", 'expect "line 2"'], 4),
        (["flood 2", 'expect "line 1"', "flood 2", "quit", 'expect "line 2"'], None),
        (["flood 2", 'expect "line 1"', "assert ai.enabled == on", 'expect "line 2"'], None),
        (["echo needle; quit", "expect needle"], 2),
        (["quit", 'expect "line 9"'], 2),
    ],
)
def test_what_an_expectation_sees(world, game, lines, failing):
    world.msgcon("exec", "flood", "9")
    result = script(world, "\n".join(lines))
    assert result.returncode == (1 if failing else 0), result.stderr
    assert not failing or f"s.msgcon:{failing}: " in result.stderr


def test_an_unmet_expectation_exits_1_at_the_timeout(world, game):
    result = script(world, "expect never\n", timeout=1)
    assert result.returncode == 1
    assert "s.msgcon:1: no record matched `expect never` within 1 s" in result.stderr


def test_a_script_that_waited_sees_how_the_game_started(world):
    (world.path / "s.msgcon").write_text("expect seq=1\n")
    job = Job(world, "script", "--wait", "-t60", "s.msgcon")
    job.wait_until_looking()
    world.start("engine-stub", "--paused")
    assert job.wait() == 0


def test_forbid_holds_from_its_line_through_the_last_commands_records(world, game):
    assert script(world, "flood 30000\nforbid channel:flood\necho flood\n").returncode == 0
    assert script(world, "forbid needle\necho needle\n").returncode == 0
    result = script(world, 'echo\nforbid "line 30000"\nflood 30000\n')
    assert result.returncode == 1
    assert 's.msgcon:2: a record matched `forbid "line 30000"`' in result.stderr


def test_assert_compares_and_says_what_it_found(world, game):
    setup = 'set physics.gravity 1.23456789\nset player.name "a; b"\n'
    holding = ["physics.gravity == 1.23456789", "physics.gravity > 1", 'player.name == "a; b"']
    assert script(world, setup + "".join(f"assert {c}\n" for c in holding)).returncode == 0
    result = script(world, "assert physics.gravity <= 1")
    assert result.returncode == 1 and "physics.gravity is 1.2345679" in result.stderr
    result = script(world, "assert physics.gravty == 1")
    assert result.returncode == 1 and '"physics.gravity"' in result.stderr
    assert script(world, "assert physics.gravity == low").returncode == 2


def test_refuse_demands_an_error_with_a_text(world, game):
    assert script(world, 'refuse "99" set physics.gravity 99\nrefuse "echo" ecoh').returncode == 0
    for line, cause in (('refuse "x" echo', "was not refused"), ('refuse "zz" ecoh', 'lacks "zz"')):
        result = script(world, line)
        assert result.returncode == 1 and cause in result.stderr


@pytest.mark.parametrize("mistake", ["expect type:Damge", "forbid amuont>1", 'echo "', "assert x"])
def test_a_mistake_anywhere_runs_nothing(world, game, mistake):
    result = script(world, f"echo ran\n{mistake}\n")
    assert (result.returncode, result.stdout) == (2, "")
    assert "s.msgcon:2: " in result.stderr


def test_a_crash_exits_3_and_shows_the_last_line(world, game):
    result = script(world, "echo\ncrash\n")
    assert result.returncode == 3
    assert "s.msgcon:2: " in result.stderr and "this is the last line" in result.stderr


def test_a_gap_exits_5(world):
    remote = RemoteGame(world, notification("gap", count=9, to=9, **{"from": 1}), staying=True)
    assert script(world, "expect x", "-g", remote.address).returncode == 5


def test_a_file_as_editors_save_it(world, game):
    text = "# café\r\n\r\n  echo é\r\n\tflood 1  # one\r\n\texpect line # so\r\necho end"
    result = script(world, text.encode("utf-8-sig"))
    assert (result.returncode, result.stdout) == (0, "é\nend\n")
    for encoding, cause in (("utf-16", "UTF-16"), ("utf-16-be", "UTF-16"), ("latin-1", "UTF-8")):
        result = script(world, text.encode(encoding))
        assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_it_runs_as_a_program(world, game):
    path = world.path / "smoke"
    path.write_text("#!/usr/bin/env -S msgcon script --wait\necho hi\n")
    path.chmod(0o755)
    assert subprocess.run([path], env=world.env, capture_output=True).stdout == b"hi\n"


def typed(text, kind):
    return [(record.frame, record.body) for record in parse_records(text) if record.type == kind]


@pytest.fixture
def recorded(world):
    """The text of run.log, which holds three key presses and a hit."""
    game = world.game("engine-stub", "--paused")
    job = Job(world, "tail", "--raw", "--lossless")
    job.wait_for("\n")
    moves = "step 5; send KeyPressed left; send KeyPressed up; step 9; send KeyPressed right; "
    assert world.msgcon("exec", moves + 'send Damage 1 2.5 "a; b"; step 3; quit').returncode == 0
    assert (job.wait(), game.wait()) == (0, 0)
    (world.path / "run.log").write_text(job.output)
    return job.output


def replay(world, *arguments):
    return world.msgcon("replay", "--timeout", PATIENCE, "--file", "run.log", *arguments)


def played(world):
    assert world.msgcon("exec", "step", "17").returncode == 0
    return world.msgcon("dump", "--raw").stdout


def test_replay_queues_input_for_its_frames_and_returns(world, recorded):
    world.game("engine-stub", "--paused")
    result = replay(world)
    assert result.returncode == 0 and "queued 3 messages" in result.stderr
    again = played(world)
    assert typed(again, "KeyPressed") == typed(recorded, "KeyPressed")
    assert "a; b" not in again


def test_replay_takes_a_filter(world, recorded):
    world.game("engine-stub", "--paused")
    assert replay(world, "type:Damage amount=2.5").returncode == 0
    again = played(world)
    assert typed(again, "Damage") == typed(recorded, "Damage") != []
    assert typed(again, "KeyPressed") == []
    assert replay(world, "type:Log").returncode == 1


def test_a_late_message_is_an_error(world, recorded):
    world.game("engine-stub", "--paused")
    world.msgcon("exec", "step", "7")
    result = replay(world)
    assert result.returncode == 1 and "too late" in result.stderr
    assert typed(played(world), "KeyPressed") == []


def test_a_files_text_is_never_run_as_a_command(world, recorded):
    world.game("engine-stub", "--paused")
    (world.path / "run.log").write_text(recorded.replace("key=right", "key=right; quit"))
    result = replay(world)
    assert result.returncode == 2 and "damaged" in result.stderr
    assert typed(played(world), "KeyPressed") == []


def test_replaying_a_file_with_a_gap_exits_5(world, recorded):
    world.game("engine-stub", "--paused")
    gap = notification("gap", count=2, to=901, **{"from": 900})
    (world.path / "run.log").write_text(recorded + gap)
    result = replay(world)
    assert result.returncode == 5 and "lacks 2 " in result.stderr


def write_recording(world, count, per_frame):
    row = "2027-01-02T09:00:00.000000Z\t{}\t{}\tmain\t1\tinput\tKeyPressed\ta.c:1\tkey=up\n"
    rows = (row.format(seq, 1 + seq // per_frame) for seq in range(1, count + 1))
    (world.path / "run.log").write_text("".join(rows))


def test_half_an_hour_of_input_is_queued_whole(world):
    write_recording(world, 100_000, 1000)
    world.game("engine-stub", "--paused", env={"LMSG_FILE": "again.log"})
    result = world.msgcon("replay", "-t60", "--file", "run.log")
    assert result.returncode == 0 and "queued 100000 messages" in result.stderr
    assert world.msgcon("exec", "-t60", "step 102").returncode == 0
    counting = ("dump", "--file", "again.log", "-c", "type:KeyPressed")
    wait_for(lambda: world.msgcon(*counting).stdout == "100000\n")


def test_a_recording_too_long_to_queue_needs_follow(world):
    write_recording(world, 160_000, 4000)
    world.game("engine-stub", "--paused")
    result = world.msgcon("replay", "--timeout", "1", "--file", "run.log")
    assert result.returncode == 4 and "--follow" in result.stderr

    game = world.game("engine-stub", "--paused", env={"LMSG_FILE": "again.log"})
    job = Job(world, "replay", "-g", game.pid, "--follow", "-t60", "--file", "run.log")
    job.wait_for("may move on")
    counting = ("dump", "--file", "again.log", "-c", "type:KeyPressed")
    for frame in range(1, 42):
        world.msgcon("exec", "-g", game.pid, "-t60", "step", "1")
        count = f"{min(frame * 4000 - 1, 160_000)}\n"
        wait_for(lambda: world.msgcon(*counting).stdout == count)
    assert job.wait() == 0 and "sent 160000 messages" in job.errors


def test_a_mistyped_column_is_refused_and_a_mistyped_channel_is_noted(world):
    world.game()
    world.msgcon("exec", "flood", "1")
    result = world.msgcon("script", "-", input="forbid chanel:flood\n")
    assert result.returncode == 2 and 'did you mean "channel"' in result.stderr
    result = world.msgcon("script", "-", input="forbid channel:flod\n")
    assert result.returncode == 0 and 'did you mean "flood"' in result.stderr
