"""msgcon exec, over every transport."""
import json
import os
import re
import socket

import pytest
from cli import Job, RemoteGame, notification, on_terminal
from harness import PATIENCE, freeze, parse_records, thaw, wait_for


@pytest.fixture
def game(world):
    return world.game("engine-stub", "--paused")


def run(world, *arguments, **options):
    return world.msgcon("exec", "--timeout", PATIENCE, *arguments, **options)


def test_it_prints_the_output(world, game):
    result = run(world, "echo", "hi")
    assert (result.returncode, result.stdout, result.stderr) == (0, "hi\n", "")


def test_an_unknown_command_exits_127_and_a_failed_one_1(world, game):
    result = run(world, "ecoh", "hi")
    assert result.returncode == 127 and '"echo"' in result.stderr
    result = run(world, "echo before; set physics.gravity 99; echo after")
    assert (result.returncode, result.stdout) == (1, "before\n")
    assert "99" in result.stderr


def test_one_word_is_a_line_and_several_are_data(world, game):
    assert run(world, "echo a; echo b").stdout == "a\nb\n"
    assert run(world, "echo", 'a; quit\n"b" # c').stdout == 'a; quit\n"b" # c\n'
    assert run(world, "set", "physics.gravity", "-5").returncode == 0
    assert run(world, "get", "physics.gravity").stdout == "-5\n"
    assert run(world, "echo", "--json", "--help").stdout == "--json --help\n"


def test_bytes_that_json_would_change_are_refused(world, game):
    result = run(world, "set", "player.name", os.fsdecode(b"caf\xe9"))
    assert result.returncode == 1 and "not valid UTF-8" in result.stderr


def test_json_prints_the_result(world, game):
    result = json.loads(run(world, "--json", "spawn", "crate").stdout)
    assert result["output"] == f"{result['value']}\n"
    assert 0 < result["seq"] < result["end_seq"] and "frame" in result


def test_a_reply_on_a_terminal_stays_text(world, game):
    hostile = "a\x1b]0;title\x07\r\x9b2J\u202eb"
    for words in (["echo", hostile], ["--json", "echo", hostile], [hostile, "x"]):
        shown = on_terminal(world, "exec", *words).decode().replace("\r\n", "\n")
        assert "title" in shown
        assert not set(shown) & set("\x1b\x07\r\x9b\u202e")
    assert run(world, "echo", hostile, encoding=None).stdout == hostile.encode() + b"\n"


def test_a_large_reply_arrives_whole_and_a_larger_request_is_refused(world, game):
    text = "x" * (3 << 20)
    assert world.msgcon("script", "-t60", "-", input=f"echo {text}").stdout == text + "\n"
    result = world.msgcon("script", "-t60", "-", input=f"echo {text * 3}")
    assert result.returncode == 1 and "8 MiB" in result.stderr


def test_a_reply_that_comes_frames_later_arrives(world):
    world.game("engine-stub", "--fast")
    assert run(world, "wait 30; echo late").stdout == "late\n"


def test_an_option_after_a_command_that_fails_is_pointed_out(world, game):
    result = run(world, "get", "x", "--until", "type:Damage")
    assert result.returncode == 1 and "--until went to the game" in result.stderr
    assert "went to the game" not in run(world, "get", "x", "-5").stderr


def test_a_wait_that_times_out_says_whether_the_frame_has_moved(world, game):
    def complaint():
        result = world.msgcon("exec", "--timeout", "0.3", "wait 4000000000")
        assert result.returncode == 4
        return result.stderr

    frame = json.loads(run(world, "--json", "step", "3").stdout)["frame"]
    wait_for(lambda: f"the frame has not moved from {frame}," in complaint(), "the frame's news")
    assert run(world, "resume").returncode == 0
    wait_for(lambda: complaint().endswith("may have run\n"), "a timeout with frames going on")


def test_progress_is_printed_before_the_reply(world, game):
    job = Job(world, "exec", "-t60", "step", 10**9)
    wait_for(lambda: job.output, "progress")
    assert job.process.poll() is None


def test_quit_is_done_and_a_crash_exits_3(world, game):
    assert run(world, "quit").returncode == 0
    game.wait()
    crashing = world.game()
    result = run(world, "crash")
    assert result.returncode == 3
    assert f"engine-stub {crashing.pid} crashed" in result.stderr


def test_a_command_to_a_stopped_game_is_not_run(world, game):
    freeze(game)
    result = world.msgcon("exec", "--timeout", "0.2", "set", "physics.gravity", "1")
    assert result.returncode == 4 and "not run" in result.stderr
    thaw(game)
    assert run(world, "get", "physics.gravity").stdout == "-9.8\n"


def test_a_command_that_reached_a_stopped_game_does_not_run_when_it_wakes(world, game):
    """A relay stops the game between its greeting and the command."""
    path = str(world.path / "relay.sock")
    behind = world.connect(game)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(path)
        listener.listen()
        job = Job(world, "exec", "-g", f"unix:{path}", "--timeout", "1", "set physics.gravity 1")
        with listener.accept()[0] as peer, peer.makefile("rb") as requests:
            behind.send(requests.readline())
            greeting = behind.line()
            freeze(game)
            peer.sendall(greeting.encode())
            behind.send(requests.readline())
            assert job.wait() == 4 and "may have run" in job.errors
    thaw(game)
    assert behind.reply()["error"]["code"] == 3
    assert run(world, "get", "physics.gravity").stdout == "-9.8\n"


def test_a_command_to_a_hung_game_is_not_run(world, game):
    watcher = Job(world, "tail")
    hanging = Job(world, "exec", "-t60", "hang", "3")
    watcher.wait_for("hanging for")
    result = world.msgcon("exec", "--timeout", "0.2", "set", "physics.gravity", "1")
    assert result.returncode == 4 and "not run" in result.stderr
    assert hanging.wait() == 0
    assert run(world, "get", "physics.gravity").stdout == "-9.8\n"


def test_until_prints_the_first_match_after_the_commands_start(world, game):
    run(world, "flood", "3")
    result = run(world, "--json", "--until", "channel:flood", "flood", "20000")
    reply, record = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, record["body"]) == (0, "line 1")
    assert reply["seq"] < record["seq"] <= reply["end_seq"]


def test_until_waits_for_what_comes_later(world, game):
    job = Job(world, "exec", "-t60", "--raw", "--until", "type:Damage amount>5", "echo", "ready")
    job.wait_for("ready")
    run(world, "send Damage 1 5; send Damage 1 6")
    assert job.wait() == 0
    assert "amount=6" in parse_records(job.output)[0].body


def test_until_skips_command_records_and_times_out(world, game):
    result = world.msgcon("exec", "--timeout", "1", "--until", "needle", "echo", "needle")
    assert (result.returncode, result.stdout) == (4, "needle\n")


@pytest.mark.parametrize("wanted", ["type:Damge", "type:Damage amuont>1"])
def test_until_refuses_what_the_game_does_not_have_and_runs_nothing(world, game, wanted):
    result = run(world, "--until", wanted, "quit")
    assert result.returncode == 2 and "did you mean" in result.stderr
    assert run(world, "echo").returncode == 0


def test_until_exits_5_after_a_gap(world):
    remote = RemoteGame(world, notification("gap", count=9, to=9, **{"from": 1}), staying=True)
    assert run(world, "-g", remote.address, "--until", "x", "echo").returncode == 5


def test_another_protocol_is_refused_by_number(world):
    result = run(world, "-g", RemoteGame(world, "", protocol=2).address, "echo")
    assert result.returncode == 3 and "protocol 2" in result.stderr


def tcp_address(world, game):
    addresses = world.connect(game).call("hello")["result"]["listen"]
    return next(address for address in addresses if address.startswith("tcp:"))


def test_tcp_finds_the_token_of_the_right_local_game(world):
    games = [world.game(env={"LMSG_LISTEN": "tcp:0"}) for _ in range(2)]
    for game in games:
        port = tcp_address(world, game).rsplit(":", 1)[1]
        for address in (f"tcp:{port}", f"tcp:localhost:{port}"):
            assert run(world, "-g", address, "echo", "hi").stdout == "hi\n"


def test_tcp_takes_the_token_from_the_environment(world):
    address = tcp_address(world, world.game(env={"LMSG_LISTEN": "tcp:0", "LMSG_TOKEN": "sesame"}))
    elsewhere = {"LMSG_DIR": str(world.path / "elsewhere")}
    for token, status, text in (("sesame", 0, "hi"), ("wrong", 3, "token"), ("", 3, "LMSG_TOKEN")):
        result = run(world, "-g", address, "echo", "hi", env={**elsewhere, "LMSG_TOKEN": token})
        assert result.returncode == status and text in result.stdout + result.stderr


def test_no_token_goes_to_another_listener(world):
    world.game(env={"LMSG_LISTEN": "tcp:0"})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert run(world, "-g", f"tcp:{listener.getsockname()[1]}", "echo").returncode == 3
        with listener.accept()[0] as peer:
            assert peer.recv(4096) == b""


def test_a_fifo_serves_one_msgcon_after_another(world):
    address = f"fifo:{world.path}/game"
    assert run(world, "-g", address, "echo").returncode == 3
    game = world.game(env={"LMSG_LISTEN": address})
    for number in range(5):
        assert run(world, "-g", address, "echo", number).stdout == f"{number}\n"
    assert re.search(r"line 2$", run(world, "-g", address, "-u", "/line 2/", "flood 5").stdout)
    follower = Job(world, "tail", "--raw", "-g", address)
    follower.wait_for("line 5")
    result = run(world, "-g", address, "echo")
    assert result.returncode == 3 and "one at a time" in result.stderr
    run(world, "quit")
    assert follower.wait() == 0 and game.wait() == 0
    numbers = [record.seq for record in parse_records(follower.output)]
    assert numbers == list(range(1, len(numbers) + 1))


def test_a_socket_at_a_long_path_is_reached(world):
    deep = {"LMSG_DIR": str(world.path / ("deep" * 40))}
    world.start("engine-stub", env=deep)
    assert run(world, "--wait", "echo", "hi", env=deep).stdout == "hi\n"
