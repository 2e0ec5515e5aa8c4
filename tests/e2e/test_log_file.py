"""The log file: creation, older files, rotation, devices, pipes and failing disks."""
import json
import os
import resource
import subprocess

import pytest
from harness import PATIENCE, wait_for
from served import MIB, Ledger, assert_frames_go_on, run, serve

LOGGED = {"LMSG_FILE": "game.log"}


def play(world, line, env=LOGGED, **options):
    done = world.run("served_posix", line, env=env, **options)
    assert done.returncode == 0
    return done


def lines_of(path):
    return path.read_bytes().splitlines(keepends=True)


def assert_whole(lines, at_least):
    ledger = Ledger(lines)
    assert json.loads(lines[0])["method"] == "hello"
    assert ledger.bye and not ledger.gaps and ledger.records >= at_least


@pytest.mark.parametrize("ending", ["quit", "quit true"])
def test_all_is_written_by_stop_or_exit(world, ending):
    play(world, f"emit 50000 threads=2 size=100; {ending}")
    assert_whole(lines_of(world.path / "game.log"), 100_000)
    assert (world.path / "game.log").stat().st_mode & 0o777 == 0o600


def test_lines_reach_the_file_while_the_game_runs(world):
    game = serve(world, env=LOGGED)
    end = run(world.connect(game), "levels")["end_seq"]
    wait_for(lambda: (world.path / "game.log").read_bytes().count(b"\n") == end + 1)


def test_an_existing_file_is_never_overwritten(world):
    kept = {"game.log": "mine", "game.log.1": "older", "game.log.20270102": "dated"}
    for name, text in kept.items():
        (world.path / name).write_text(text)
    for count in (10, 20):
        play(world, f"emit {count}; quit", env={**LOGGED, "ROTATE_KEEP": "1"})
    names = ["game.log.2", "game.log.1", "game.log.20270102"]
    assert [(world.path / name).read_text() for name in names] == list(kept.values())
    assert_whole(lines_of(world.path / "game.log.3"), 10)
    assert_whole(lines_of(world.path / "game.log"), 20)


def test_games_that_start_together_each_get_a_whole_file(world):
    games = [world.start("served_posix", "emit 1000; quit", env=LOGGED) for _ in range(4)]
    assert [game.wait(PATIENCE) for game in games] == [0] * 4
    files = [lines_of(path) for path in world.path.glob("game.log*")]
    writers = {json.loads(lines[0])["params"]["pid"] for lines in files}
    assert writers == {game.pid for game in games}
    for lines in files:
        assert_whole(lines, 1000)


@pytest.mark.parametrize(
    "name, cause",
    [("link", "is a link"), ("dangling", "is a link"), ("run", "directory"), ("no/log", "No such")],
)
def test_a_name_that_cannot_be_a_log_file_is_reported_and_left_alone(world, name, cause):
    (world.path / "precious").write_text("mine")
    (world.path / "link").symlink_to("precious")
    (world.path / "dangling").symlink_to("nothing")
    said = play(world, "quit", env={"LMSG_FILE": name}).stderr
    assert f"cannot write the log file {name}" in said and cause in said
    assert {path.name for path in world.path.iterdir()} == {"precious", "link", "dangling", "run"}
    assert (world.path / "precious").read_text() == "mine"


def numbered(world):
    return sorted(world.path.glob("game.log.*"), key=lambda path: int(path.suffix[1:]))


def test_rotation_cuts_between_lines_and_loses_none(world):
    env = {**LOGGED, "ROTATE_BYTES": "50000"}
    play(world, "leave_folder; emit 9000; emit 2 size=70000; quit", env)
    files = [lines_of(path) for path in [*numbered(world), world.path / "game.log"]]
    assert len(files) > 10 and all(b'"hello"' in lines[0] for lines in files)
    assert all(len(lines) == 2 or sum(map(len, lines)) <= 50_000 for lines in files)
    assert_whole(sum(files, []), 9002)


def test_rotation_with_a_cap_keeps_the_newest_across_runs(world):
    for _ in range(2):
        play(world, "emit 9000; quit", env={**LOGGED, "ROTATE_BYTES": "50000", "ROTATE_KEEP": "3"})
        assert len(numbered(world)) == 3
        paths = [*numbered(world), world.path / "game.log"]
        lines = sum((lines_of(path)[1:] for path in paths), [])
        ledger = Ledger()
        ledger.next = int(lines[0].split(b"\t")[1])
        ledger.read(lines)
        assert ledger.bye and ledger.next > 9000


def test_a_pipe_is_simply_written_to_also_if_its_reader_comes_late(world):
    os.mkfifo(world.path / "game.log")
    game = serve(world, env={**LOGGED, "ROTATE_BYTES": "1000"})
    control = world.connect(game)
    run(control, "emit 20000")
    with (world.path / "game.log").open("rb") as pipe:
        control.send("quit")
        assert_whole(pipe.readlines(), 20_000)
    assert (world.path / "game.log").is_fifo() and not numbered(world)


def test_standard_output_is_simply_written_to(world):
    (world.path / "out").symlink_to("/dev/stdout")
    env = {"LMSG_FILE": "out"}
    assert_whole(play(world, "emit 100; quit", env).stdout.encode().splitlines(keepends=True), 100)
    with (world.path / "redirected").open("w") as file:
        print("before", file=file, flush=True)
        play(world, "emit 100; quit", env, stdout=file)
    before, *lines = lines_of(world.path / "redirected")
    assert before == b"before\n"
    assert_whole(lines, 100)


@pytest.mark.parametrize("has_reader", [False, True])
def test_a_stuck_pipe_does_not_hang_the_exit(world, has_reader):
    os.mkfifo(world.path / "game.log")
    reader = has_reader and os.open(world.path / "game.log", os.O_RDONLY | os.O_NONBLOCK)
    assert "lacks its last lines" in play(world, "emit 20000; quit").stderr
    if has_reader:
        os.close(reader)


def test_a_stuck_pipe_holds_the_game_up_only_for_a_while_and_then_catches_up(world):
    os.mkfifo(world.path / "game.log")
    game = serve(world, env=LOGGED)
    with (world.path / "game.log").open("rb") as pipe:
        end = run(world.connect(game), "emit 20000 size=1000")["end_seq"]
        assert Ledger(pipe, until=end).records == end


def test_a_pipe_whose_reader_leaves_is_reported_and_does_not_kill_the_game(world):
    os.mkfifo(world.path / "game.log")
    game = serve(world, env=LOGGED, stderr=subprocess.PIPE)
    (world.path / "game.log").open("rb").close()
    run(world.connect(game), "emit 20000 size=1000; quit")
    assert game.wait(PATIENCE) == 0 and game.stderr.read().count("Broken pipe") == 1


def test_a_full_disk_is_reported_once_and_does_not_hang_the_game(world):
    (world.path / "game.log").symlink_to("/dev/full")
    game = serve(world, env=LOGGED, stderr=subprocess.PIPE)
    control = world.connect(game)
    run(control, "emit 20000 size=1000")
    assert_frames_go_on(control)
    assert "No space left on device" in world.msgcon("dump", "-l", "warn").stdout
    run(control, "quit")
    assert game.wait(PATIENCE) == 0 and game.stderr.read().count("No space left on device") == 1


def test_once_there_is_room_again_the_file_goes_on_and_counts_what_it_missed(world):
    game = serve(world, env=LOGGED, stderr=subprocess.PIPE)
    control = world.connect(game)
    run(control, "emit 2000 size=1000")
    limits = resource.prlimit(game.pid, resource.RLIMIT_FSIZE, (3 * MIB, resource.RLIM_INFINITY))
    run(control, "emit 2000 size=1000")
    assert "File too large" in game.stderr.readline()
    run(control, "emit 20000 size=1000")
    resource.prlimit(game.pid, resource.RLIMIT_FSIZE, limits)
    wait_for(lambda: (world.path / "game.log").stat().st_size > 8 * MIB)
    run(control, "quit")
    assert game.wait(PATIENCE) == 0
    ledger = Ledger(lines_of(world.path / "game.log"))
    assert ledger.bye and [set(gap) for gap in ledger.gaps] == [{"from", "to", "count"}]
