"""Unix sockets, named pipes and TCP, and who gets in through each."""
import json
import os
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import PATIENCE, Client, parse_records, wait_for
from served import (Ledger, TcpClient, ask, counted, listening, request, run, serve, subscribed)

NOBODY = 65534


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def quit_game(world, game):
    run(world.connect(game), "quit")
    assert game.wait(PATIENCE) == 0


# ---- Unix sockets ----


def test_no_port_is_open_by_default(world):
    game = serve(world)
    links = [os.readlink(entry) for entry in Path(f"/proc/{game.pid}/fd").iterdir()]
    sockets = {link[len("socket:[") : -1] for link in links if link.startswith("socket:")}
    assert sockets and sockets <= set(Path("/proc/net/unix").read_text().split())
    assert mode(game.socket) == 0o600 and not list(world.runtime.glob("*.token"))


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
def test_another_user_is_refused_even_if_the_socket_is_opened_up(world):
    game = serve(world, env={"LMSG_LISTEN": "unix:open.sock"})
    script = (
        "import socket, sys; s = socket.socket(socket.AF_UNIX); s.connect(sys.argv[1])\n"
        "try: s.send(b'count\\n')\nexcept BrokenPipeError: pass\nprint(s.recv(999).decode())"
    )

    def attempt(path):
        command = [sys.executable, "-c", script, path]
        return subprocess.run(command, user=NOBODY, cwd="/", text=True, capture_output=True)

    world.path.chmod(0o755)
    for path in (game.socket, world.path / "open.sock"):
        assert "PermissionError" in attempt(path).stderr
    (world.path / "open.sock").chmod(0o666)
    assert json.loads(attempt(world.path / "open.sock").stdout)["error"]["code"] == 4
    assert counted(world.connect(game)) == 0


def test_a_socket_path_may_be_long(world):
    world.runtime = world.path / ("long" * 40)
    world.env["LMSG_DIR"] = str(world.runtime)
    game = serve(world)
    assert game.socket.is_socket()
    assert world.msgcon("exec", "echo", "far").stdout == "far\n"
    assert world.msgcon("exec", "quit").returncode == 0
    assert game.wait(PATIENCE) == 0 and not game.socket.exists()


def test_a_dead_games_address_is_taken_over_and_a_live_ones_is_not(world):
    env = {"LMSG_LISTEN": "unix:shared.sock, fifo:pipes"}
    first = serve(world, env=env)
    second = world.run("served_posix", "quit", env=env)
    assert second.returncode == 0 and second.stderr.count("Address already in use") == 2
    assert Client(world.path / "shared.sock").call("hello")["result"]["pid"] == first.pid
    assert (world.path / "pipes.in").is_fifo() and (world.path / "pipes.out").is_fifo()
    first.kill()
    first.wait()
    third = serve(world, env=env)
    hello = Client(world.path / "shared.sock").call("hello")["result"]
    assert hello["pid"] == third.pid and len(hello["listen"]) == 3


def test_a_game_removes_its_own_files_and_not_a_successors(world):
    env = {"LMSG_LISTEN": "unix:shared.sock,fifo:pipes,tcp:0"}
    paths = [world.path / name for name in ("shared.sock", "pipes.in", "pipes.out")]
    first = serve(world, env=env)
    for path in paths:
        path.unlink()
    second = serve(world, "leave_folder", env=env)
    quit_game(world, first)
    assert all(path.exists() for path in paths)
    quit_game(world, second)
    assert {path.name for path in world.path.iterdir()} == {"run"}
    assert {path.suffix for path in world.runtime.iterdir()} == {".rec"}


def test_a_bad_address_is_reported_and_costs_no_file_and_no_other_address(world):
    for name in ("notes", "kept.in"):
        (world.path / name).write_text("precious")
    bad = ["7000", "tcp:99999", "tcp::7000", "pipe:x", "unix:notes", "fifo:kept", "unix:no/such"]
    game = serve(world, env={"LMSG_LISTEN": ",".join([*bad, "unix:good"])}, stderr=subprocess.PIPE)
    assert counted(Client(world.path / "good")) == 0
    quit_game(world, game)
    said = game.stderr.read()
    assert all(f"cannot listen on {address}: " in said for address in bad)
    assert [(world.path / name).read_text() for name in ("notes", "kept.in")] == ["precious"] * 2


# ---- Named pipes ----


@pytest.fixture
def piped(world):
    game = serve(world, env={"LMSG_LISTEN": "fifo:pipes"})
    game.to, game.out = world.path / "pipes.in", world.path / "pipes.out"
    return game


def test_cat_and_echo_suffice_on_a_fifo(world, piped):
    assert mode(piped.to) == mode(piped.out) == 0o600
    piped.to.write_text("count 5\n")
    wait_for(lambda: counted(world.connect(piped)) == 5, "a command that nobody reads the reply of")
    with subprocess.Popen(["cat", piped.out], stdout=subprocess.PIPE, text=True) as cat:
        assert json.loads(cat.stdout.readline())["method"] == "hello"
        piped.to.write_text("count\n")
        piped.to.write_text("quit\n")
        lines = cat.stdout.read().splitlines()
    assert [line for line in lines if line[0] in ">oe"] == ["> 6", "ok", "> leaving", "ok"]
    assert parse_records(lines[0])[0].body == "starting" and '"bye"' in lines[-1]


def test_each_new_reader_of_a_fifo_gets_a_clean_stream(world, piped):
    end = run(world.connect(piped), "emit 5000")["end_seq"]
    for taken in (end // 2, 1, 7, end):
        with piped.out.open("rb") as reader:
            assert json.loads(reader.readline())["method"] == "hello"
            assert Ledger(reader, until=taken).records == taken
        assert mode(piped.out) == 0o600


def test_a_fifos_next_client_waits_its_turn_and_gets_none_of_the_last_ones_replies(world, piped):
    control = world.connect(piped)
    first = piped.out.open("rb")
    first.readline()
    piped.to.write_text("count; wait 300; echo stale; count\n")
    wait_for(lambda: counted(control) >= 1)
    with subprocess.Popen(["cat", piped.out], stdout=subprocess.PIPE) as second:
        first.close()
        assert b'"hello"' in second.stdout.readline()
        wait_for(lambda: counted(control) == 2)
        run(control, "quit")
        assert Ledger(second.stdout).bye


# ---- TCP ----


@pytest.fixture
def remote(world):
    game = serve(world, env={"LMSG_LISTEN": "tcp:0", "LMSG_FILE": "game.log"})
    host, port = listening(world, game, "tcp:").split(":")
    assert host == "127.0.0.1"
    game.port = int(port)
    game.token = game.socket.with_suffix(".token").read_text()
    return game


def admitted(game):
    client = TcpClient(game.port)
    assert client.call("hello", token=game.token)["result"]["pid"] == game.pid
    return client


def assert_refused(client):
    assert client.reply()["error"]["code"] == 4
    try:
        assert client.line() == ""
    except ConnectionResetError:
        pass


def test_tcp_serves_all_once_the_token_is_given_and_never_shows_it(world, remote):
    assert len(remote.token) == 32 and mode(remote.socket.with_suffix(".token")) == 0o600
    client = admitted(remote)
    client.send("count\nsubscribe\nquit")
    stream = client.input.read().decode()
    assert stream.startswith("> 1\nok\nok\n") and "\tstarting\n" in stream and '"bye"' in stream
    assert remote.wait(PATIENCE) == 0
    assert remote.token not in stream
    for path in (world.path / "game.log", remote.recorder):
        assert remote.token.encode() not in path.read_bytes()


def test_a_wrong_first_line_closes_the_connection_with_nothing_run(world, remote):
    tokens = ["", remote.token[:-1], remote.token + "0", "0" * 32, None, 5]
    first_lines = [
        "POST / HTTP/1.1\r\nHost: localhost\r\n\r",
        "count",
        "",
        "{" * 20_000,
        json.dumps(request("exec", line="count", token=remote.token)),
        json.dumps([request("hello", token=remote.token)]),
        *(json.dumps(request("hello", token=token)) for token in tokens),
    ]
    for line in first_lines:
        client = TcpClient(remote.port)
        client.send(f"{line}\n{json.dumps(request('hello', token=remote.token))}\ncount")
        assert_refused(client)
    assert counted(admitted(remote)) == 0


def test_silent_connections_are_closed_after_two_seconds_and_lock_nobody_out(world, remote):
    silent = [TcpClient(remote.port) for _ in range(100)]
    start = time.monotonic()
    silent.append(TcpClient(remote.port))
    assert counted(admitted(remote)) == counted(world.connect(remote)) == 0
    for client in silent:
        assert_refused(client)
    assert time.monotonic() - start > 1.9


def test_a_line_cut_short_on_tcp_is_not_run(remote):
    client = admitted(remote)
    client.send(b"count 10")
    client.socket.shutdown(socket.SHUT_WR)
    assert client.input.read() == b"error: the line has no end, so it was not run\n"
    assert counted(admitted(remote)) == 0


def test_the_token_is_random_unless_it_is_set(world, remote):
    other = serve(world, env={"LMSG_LISTEN": "tcp:0", "LMSG_TOKEN": ""})
    assert len({remote.token, other.socket.with_suffix(".token").read_text(), ""}) == 3
    chosen = serve(world, env={"LMSG_LISTEN": "tcp:127.0.0.1:0", "LMSG_TOKEN": 'sé"same'})
    client = TcpClient(int(listening(world, chosen, "tcp:127.0.0.1:")))
    assert "result" in ask(client, request("hello", token='sé"same'))


def test_msgcon_reaches_a_game_over_every_transport(world):
    game = serve(world, env={"LMSG_LISTEN": "tcp:0,fifo:pipes"})
    addresses = subscribed(world, game).call("hello")["result"]["listen"]
    for i, address in enumerate(addresses * 2, start=1):
        done = world.msgcon("exec", "-g", address, "count")
        assert (done.returncode, done.stdout) == (0, f"{i}\n"), (address, done.stderr)
