"""The runtime folder: trimming and pruning, reused pids, and a folder that is unusable or full."""
import os
import resource
import socket
import stat
import subprocess
import time

import pytest
from harness import freeze, parse_records, program, thaw, wait_for
from recorders import Torrent, bodies, check_recovered, state_of

MIB = 2**20
NOBODY = 65534
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def prune(world):
    """Every game prunes when it starts. This one's own recorder is then taken away."""
    Torrent(world, 1, lines=0).run().process.recorder.unlink()


def names(world):
    return {path.name for path in world.runtime.iterdir()}


def test_a_dead_games_recorder_is_trimmed_and_reads_the_same(world):
    game = Torrent(world, 2, large_every=5000, lines=2000, end="kill").run()
    before = parse_records(game.dump())
    prune(world)
    assert names(world) == {game.process.recorder.name}
    assert game.process.recorder.stat().st_size < len(game.dump()) + 20_000
    assert parse_records(game.dump()) == before
    assert state_of(world, game.process) == "crashed"


def test_floods_are_pruned_to_the_cap_with_crashes_kept_longest(world):
    ends = ["kill", "kill", "exit", "kill", "exit"]
    games = [Torrent(world, 1, large_every=2, lines=150, end=end).run() for end in ends]
    kept = {games[index].process.recorder.name for index in (1, 3, 4)}
    wait_for(lambda: prune(world) or names(world) == kept, "what a killed game left half done")
    assert sum(path.stat().st_size for path in world.runtime.iterdir()) <= 32 * MIB
    assert check_recovered(games[1].dump(), [150], [150])


def test_a_loop_of_instant_crashes_does_not_fill_the_folder(world):
    for _ in range(30):
        world.run("limits_posix", "sites", 1)
    assert sum(path.stat().st_blocks * 512 for path in world.runtime.iterdir()) < 64 * MIB
    assert len(list(world.runtime.glob("*.rec"))) == 30


def test_a_live_games_files_are_never_touched(world):
    running, stopped = (
        Torrent(world, 1, lines=1, end="wait", stdin=subprocess.PIPE).start().process for _ in "ab"
    )
    freeze(stopped)
    before = {path: path.stat().st_ino for path in world.runtime.iterdir()}
    for path in before:
        os.utime(path, (0, 0))
    prune(world)
    thaw(stopped)
    assert {path: path.stat().st_ino for path in world.runtime.iterdir()} == before
    for game in (running, stopped):
        assert world.connect(game).call("hello")["result"]["pid"] == game.pid


def test_stale_sockets_tokens_and_drafts_go_and_other_files_stay(world):
    game = Torrent(world, 1, lines=1, end="kill", env={"LMSG_LISTEN": "tcp:0"}).run()
    assert len(names(world)) == 3
    with socket.socket(socket.AF_UNIX) as orphan:
        orphan.bind(str(world.runtime / "gone.1.sock"))
    staying = {"notes.txt", "notes.1.rec", ".starting.3.new"}
    for name in staying | {".gone.2.new", ".gone.3.trim"}:
        (world.runtime / name).touch()
    for name in (".gone.2.new", ".gone.3.trim"):
        os.utime(world.runtime / name, (0, time.time() - 120))
    (world.runtime / ".killed.4.new").write_text("half a recorder")
    prune(world)
    assert names(world) == staying | {game.process.recorder.name}


def test_games_that_start_at_once_lose_no_crash(world):
    games = [Torrent(world, 1, lines=200, end="kill") for _ in range(12)]
    for game in games[:4]:
        game.run()
    starting = [world.start(*game.arguments) for game in games[4:]]
    for game in games[:4]:
        check_recovered(game.dump(), [200], [200])
    for game, process in zip(games[4:], starting):
        process.wait(60)
        game.process = process
    prune(world)
    for game in games:
        check_recovered(game.dump(), [200], [200])


def start_under_names(world, plant):
    """Runs a game that logs two lines, once `plant` has been told the stem that it will want."""
    script = 'read -r _; exec "$0" counts 1 0 2'
    shell = subprocess.Popen(
        ["sh", "-c", script, program("torrent_posix")],
        stdin=subprocess.PIPE, cwd=world.path, env=world.env,
    )  # fmt: skip
    stem = f"{world.runtime}/torrent.{shell.pid}"
    plant(stem)
    shell.communicate(b"\n", timeout=60)
    assert shell.returncode == 0
    return stem


def test_a_reused_pid_overwrites_no_recorder(world):
    crash = Torrent(world, 1, lines=7, end="kill").run().process.recorder
    stem = start_under_names(world, lambda stem: crash.rename(f"{stem}.rec"))
    assert len(bodies(world, "torrent", "--file", f"{stem}.rec")) == 2
    assert len(bodies(world, "torrent", "--file", f"{stem}-1.rec")) == 7


def test_a_live_game_with_the_same_pid_keeps_its_files(world):
    live = Torrent(world, 1, lines=7, end="wait", stdin=subprocess.PIPE).start().process

    def plant(stem):
        live.recorder = live.recorder.rename(f"{stem}.rec")
        live.socket = live.socket.rename(f"{stem}.sock")

    stem = start_under_names(world, plant)
    assert len(bodies(world, "torrent", "--file", f"{stem}-1.rec")) == 2
    wait_for(lambda: len(bodies(world, "torrent", "--file", live.recorder)) == 7)
    assert world.connect(live).call("hello")["result"]["pid"] == live.pid


def check_runs_on(world, cause, **options):
    """The game logs all its lines, and says once what it lacks."""
    env = {"LMSG_FILE": "game.log", **options.pop("env", {})}
    result = world.run("torrent_posix", "counts", 4, 0, 100, env=env, **options)
    assert result.returncode == 0
    assert result.stderr.count("\n") == 1 and cause in result.stderr
    assert len(bodies(world, "torrent", "--file", "game.log")) == 400
    assert len(bodies(world, "lmsg", "--file", "game.log")) == 1


def test_a_folder_that_cannot_be_made_is_said_once(world):
    check_runs_on(world, "No such file", env={"LMSG_DIR": str(world.path / "no" / "such")})


def test_a_file_in_the_folders_place_is_left_alone(world):
    world.runtime.write_text("mine")
    check_runs_on(world, "not a folder")
    assert world.runtime.read_text() == "mine"


@pytest.mark.parametrize("room_for", ["nothing", "the header", "all but the rings"])
def test_a_folder_with_no_room_is_said_once(world, room_for):
    with_one_ring = Torrent(world, 1, lines=0).run().process.recorder.stat().st_size
    limit = {"nothing": 50_000, "the header": 5 * MIB}.get(room_for, with_one_ring - 1)

    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    check_runs_on(world, "recorder", preexec_fn=restrict)


def on_a_disk_of(world, megabytes, script):
    """Runs a shell script whose runtime folder is a file system of that size."""
    world.runtime.mkdir()
    mount = f'mount -t tmpfs -o size={megabytes}m,mode=700 none "$LMSG_DIR" && echo mounted'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", f"{mount} || exit; {script}"]
    env = {**world.env, "TORRENT": program("torrent_posix")}
    result = subprocess.run(command, env=env, cwd=world.path, capture_output=True, text=True)
    if not result.stdout.startswith("mounted"):
        pytest.skip("this system lets no test mount a file system of its own")
    return result


def test_a_full_disk_is_said_once_and_is_no_sigbus(world):
    result = on_a_disk_of(world, 5, '"$TORRENT" counts 4 0 30000; echo $?; msgcon dump')
    assert result.stdout.split() == ["mounted", "0"]
    warning, refusal = result.stderr.splitlines()
    assert "No space left" in warning and "folder was full" in refusal


def test_dead_games_make_room_for_a_live_one(world):
    script = """
        for end in kill kill kill; do "$TORRENT" counts 1 2 100 $end; done 2>/dev/null
        "$TORRENT" counts 1 0 0
        head -c 99M /dev/zero > "$LMSG_DIR/filler" 2>/dev/null
        "$TORRENT" counts 1 0 3 && msgcon dump --count"""
    result = on_a_disk_of(world, 64, script)
    assert result.stdout.split() == ["mounted", "4"] and "No space" not in result.stderr


def test_a_game_with_no_room_for_a_recorder_is_still_found(world):
    def restrict():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    options = {"stdin": subprocess.PIPE, "stderr": subprocess.DEVNULL, "preexec_fn": restrict}
    game = world.start("torrent_posix", "counts", 1, 0, 1, "wait", **options)
    wait_for(lambda: str(game.pid) in world.msgcon("list").stdout)
    prune(world)
    tail = world.start("msgcon", "tail", "-g", "torrent", stdout=subprocess.PIPE)
    assert any("last words" in line for line in tail.stdout)


def test_only_the_owner_has_any_access(world):
    options = {"stdin": subprocess.PIPE, "env": {"LMSG_LISTEN": "tcp:0"}, "umask": 0}
    dead = Torrent(world, 1, lines=1, end="kill", **options).run().process
    Torrent(world, 1, lines=1, end="wait", **options).start()
    wait_for(lambda: dead.recorder.stat().st_size < MIB, "the trimmed recorder")
    assert stat.S_IMODE(world.runtime.stat().st_mode) == 0o700
    for path in [*world.runtime.glob("*.rec"), *world.runtime.glob("*.token")]:
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


@needs_root
def test_another_user_cannot_read_a_recorder(world):
    recorder = Torrent(world, 1, lines=1).run().process.recorder
    for folder in (world.path, world.runtime):
        folder.chmod(0o755)
    result = subprocess.run(["cat", recorder], user=NOBODY, capture_output=True, check=False)
    assert (result.returncode, result.stdout) == (1, b"")


@pytest.mark.parametrize(
    "planted, cause",
    [
        ("link", "link"),
        ("open", "other users"),
        pytest.param("foreign", "another user", marks=needs_root),
    ],
)
def test_a_planted_folder_is_refused_by_the_game_and_by_msgcon(world, planted, cause):
    bait = Torrent(world, 1, lines=1).run().process.recorder
    if planted == "link":
        world.runtime.symlink_to(world.runtime.rename(world.path / "elsewhere"))
    elif planted == "open":
        world.runtime.chmod(0o777)
    else:
        os.chown(world.runtime, NOBODY, NOBODY)
    check_runs_on(world, cause)
    assert names(world) == {bait.name}
    refusal = world.msgcon("dump")
    assert (refusal.returncode, refusal.stdout) == (3, "") and cause in refusal.stderr


@pytest.mark.parametrize("name", ["{}.rec", "{}.sock", "{}.token", ".{}.new"])
def test_a_link_in_the_folder_is_not_written_through(world, name):
    victim = world.path / "victim"
    victim.write_text("precious")
    world.runtime.mkdir(0o700)
    world.env["LMSG_LISTEN"] = "tcp:0"
    start_under_names(
        world, lambda stem: (world.runtime / name.format(os.path.basename(stem))).symlink_to(victim)
    )
    prune(world)
    assert victim.read_text() == "precious"
    assert len(bodies(world, "torrent", "-g", "torrent")) == 2
