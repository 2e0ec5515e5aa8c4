"""What only the Windows build must show. The tests named in selection.txt run beside these."""
import json

from cli import Job, bodies
from harness import freeze, parse_records, thaw, wait_for
from terminal import Terminal


def states(world):
    listed = world.msgcon("list", "--json").stdout
    return {game["pid"]: game["state"] for game in map(json.loads, listed.splitlines())}


def flood(count):
    return [f"line {number}" for number in range(1, count + 1)]


def test_a_late_reader_gets_every_line_over_the_pipe(world):
    game = world.game("engine-stub", "--paused")
    assert world.msgcon("exec", "flood 1000").returncode == 0
    job = Job(world, "tail", "--raw", "--lossless", "-g", f"pipe:{game.pipe}")
    job.wait_for("line 1000\n")
    assert world.msgcon("exec", "-t60", "flood 200000; quit").returncode == 0
    assert job.wait() == 0 and game.wait() == 0
    assert bodies(job.output, "flood") == flood(1000) + flood(200000)
    assert b"\r" not in job.paths[0].read_bytes()


def test_only_the_owner_may_open_the_pipe(world):
    game = world.game("engine-stub", "--paused")
    user, *allowed = world.run("pipe_client_windows", "access", game.pipe).stdout.split()
    assert allowed == [user]


def test_a_pipe_can_be_named_and_a_posix_address_is_reported(world):
    name = f"pipe:{world.path.name}"
    game = world.game("engine-stub", env={"LMSG_LISTEN": f"{name},unix:x"})
    assert "use pipe:" in world.msgcon("dump", "channel:lmsg").stdout
    assert world.msgcon("exec", "-g", name, "quit").returncode == 0
    assert game.wait() == 0


def test_clients_that_vanish_give_up_their_places(world):
    game = world.game("engine-stub", "--paused")
    for _ in range(70):
        client = world.connect(game)
        assert "result" in client.call("subscribe", level=5)
        client.close()
    assert world.msgcon("exec", "echo", "hi").stdout == "hi\n"


def test_list_tells_running_stopped_exited_and_crashed(world):
    game = world.game("engine-stub", "--name", "one")
    wait_for(lambda: states(world) == {game.pid: "running"})
    freeze(game)
    wait_for(lambda: states(world) == {game.pid: "stopped"})
    thaw(game)
    other = world.game("engine-stub", "--name", "two")
    assert world.msgcon("exec", "-g", "one", "quit").returncode == 0
    assert world.msgcon("exec", "-g", "two", "crash").returncode == 3
    wait_for(lambda: states(world) == {game.pid: "exited", other.pid: "crashed"})
    assert world.msgcon("exec", "echo").returncode == 3


def test_the_last_line_survives_a_crash_and_the_trimming_after_it(world):
    game = world.game("engine-stub", "--paused", "--name", "doomed")
    job = Job(world, "tail")
    job.wait_for("the level is ready")
    world.msgcon("exec", "flood 5000; crash")
    assert job.wait() == 3 and job.output.endswith("this is the last line\n")
    whole = world.msgcon("dump", "--raw", "-g", "doomed").stdout
    assert bodies(whole, "flood") == flood(5000)
    size = game.recorder.stat().st_size
    assert world.run("engine-stub", "--frames", 1).returncode == 0
    assert game.recorder.stat().st_size < size / 4
    assert parse_records(world.msgcon("dump", "--raw", "-g", "doomed").stdout) == parse_records(whole)


def test_the_dll_loses_nothing_at_exit(world):
    log = world.path / "spëll ☃.log"
    log.write_text("older")
    assert world.run("hosted_windows", env={"LMSG_FILE": str(log)}).returncode == 0
    assert log.with_name(log.name + ".1").read_text() == "older"
    text = log.read_text()
    assert bodies(text, "host") == ["before the start", "error mode kept", "from an exit handler"]
    assert bodies(text, "visit") == [str(number) for number in range(1500)]
    work = [body.split() for body in bodies(text, "work")]
    for worker in "0123":
        assert [int(line) for who, line in work if who == worker] == list(range(1, 50001))
    assert world.msgcon("dump", "--count", "--file", log, "channel:visit").stdout == "1500\n"
    assert list(states(world).values()) == ["exited"]


def test_arguments_arrive_as_utf8(world):
    world.game("engine-stub", "--paused")
    assert world.msgcon("exec", "echo", "żółw 日本").stdout == "żółw 日本\n"


def test_the_console_shows_the_log_filters_it_and_sends_commands(world):
    game = world.game("engine-stub", "--paused")
    terminal = Terminal(world.command("msgcon"), world.env, world.path, (100, 30))
    try:
        terminal.expect(f"{game.pid} running", "EntitySpawned")
        terminal.press("3")
        terminal.expect("warn", without="EntitySpawned")
        terminal.press("2")
        terminal.expect("EntitySpawned")
        terminal.type(":echo żółw says hi")
        terminal.press("Enter")
        terminal.expect(r"< +żółw says hi")
        terminal.press("Escape")
        terminal.expect("q quit")
        terminal.press("q")
        assert terminal.exit_code() == 0
    finally:
        terminal.close()
    assert game.poll() is None
