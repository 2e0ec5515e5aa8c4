"""Clients that are too many, too eager or gone, and a game that is short of resources."""
import json
import os
import random
import signal
import socket
import subprocess
import threading

import pytest
from harness import PATIENCE, Client, wait_for
from served import (MIB, SCALE, Ledger, assert_does_not_spin, assert_frames_go_on, counted,
                    descriptors, hang, request, run, serve, subscribed)


def heap(client):
    return run(client, "heap")["value"]


class Baseline:
    """A game that has served every kind of request, and what it holds afterwards."""

    def __init__(self, world):
        self.game = serve(world)
        self.control = world.connect(self.game)
        run(self.control, "emit 5000 size=200; big 300000; later 11")
        self.heap = heap(self.control)
        self.descriptors = descriptors(self.game)

    def assert_restored(self):
        assert_frames_go_on(self.control)
        wait_for(lambda: descriptors(self.game) == self.descriptors, "descriptors to be closed")
        wait_for(lambda: heap(self.control) < self.heap + MIB, "memory to be freed")


def test_a_thousand_clients_that_vanish_leave_nothing_behind(world):
    base = Baseline(world)
    whole = [
        b"big 300000\n", b"subscribe\n", b"help\n" * 50, b"wait 3\n",
        json.dumps([request("exec", line="wait 2"), request("describe")]).encode() + b"\n",
        json.dumps(request("subscribe", lossless=True)).encode() + b"\n",
    ]
    choose = random.Random(1)
    for i in range(1000):
        client = Client(base.game.socket)
        line = choose.choice(whole)
        if i % 2:
            client.send(line[: choose.randrange(len(line))])
        else:
            client.send(line)
            assert client.socket.recv(1)
        client.close()
        if i % 20 == 0:
            assert run(base.control, "echo served")["output"] == "served\n"
    base.assert_restored()


def test_requests_of_clients_that_hung_up_run_or_are_counted(world):
    game = serve(world)
    reader = subscribed(world, game, level="warn")
    hang(world, game)
    before = descriptors(game)
    for _ in range(12):
        client = Client(game.socket)
        client.send((b"count 1 #" + b"x" * MIB + b"\n") * 7 + b"subscribe to nothing\n")
        client.close()
        wait_for(lambda: descriptors(game) == before, "the game to see the client go")
    os.kill(game.pid, signal.SIGUSR1)
    wait_for(lambda: counted(reader) == 10 * 7, "the requests within the limit to run")
    said = [record.body for record in reader.records if "hung up" in record.body]
    assert len(said) == 2 and all("7 not run, 0 cut short" in text for text in said)


def test_a_client_that_never_reads_holds_little_and_disturbs_nobody(world):
    base = Baseline(world)
    deaf = world.connect(base.game)
    deaf.socket.setblocking(False)

    def is_refused():
        try:
            while True:
                deaf.socket.send(b"count; big 50000\n" * 100)
        except BlockingIOError:
            return counted(base.control) == run(base.control, "wait 50; count 0")["value"]

    wait_for(is_refused, "the game to stop taking its commands")
    assert heap(base.control) < base.heap + 24 * MIB
    assert_frames_go_on(base.control)
    deaf.close()
    base.assert_restored()


def test_a_million_commands_are_answered_in_order_while_others_are_served(world):
    base = Baseline(world)
    total = 1_000_000 // SCALE
    eager = world.connect(base.game)
    sender = threading.Thread(target=eager.send, args=[b"count\n" * total])
    eager.socket.settimeout(10 * PATIENCE)
    sender.start()
    for first in range(1, total, total // 10):
        expected = b"".join(b"> %d\nok\n" % n for n in range(first, first + total // 10))
        assert eager.input.read(len(expected)) == expected
        assert_frames_go_on(base.control)
        assert heap(base.control) < base.heap + 24 * MIB
    sender.join()
    eager.close()
    base.assert_restored()


def test_a_console_killed_in_the_middle_of_a_reply_does_no_harm(world):
    base = Baseline(world)
    console = world.start("msgcon", "exec", "big", 8 * MIB, stdout=subprocess.PIPE)
    assert console.stdout.read(1) == "x"
    console.kill()
    bare = world.connect(base.game)
    bare.send(f"big {8 * MIB}")
    assert bare.socket.recv(3) == b"> x"
    bare.close()
    base.assert_restored()


def test_the_65th_client_is_refused_until_one_leaves(world):
    game = serve(world)
    clients = [world.connect(game) for _ in range(64)]
    assert all("result" in client.call("hello") for client in clients)
    clients[-1].send(f"big {2 * MIB}")
    clients[-1].socket.shutdown(socket.SHUT_WR)
    assert clients[-1].socket.recv(1)
    refused = world.connect(game)
    error = refused.reply()["error"]
    assert error["code"] == -32000 and "64 clients" in error["message"] and refused.line() == ""
    clients.pop().close()
    run(clients[0], "wait 2")
    assert counted(world.connect(game)) == 0


def test_clients_that_give_up_on_a_hung_game_free_their_places(world):
    game = serve(world)
    hang(world, game)
    before = descriptors(game)
    for _ in range(2):
        clients = [world.connect(game) for _ in range(60)]
        for client in clients:
            client.request("exec", line="count")
            assert client.call("subscribe", id=2)["id"] == 2
            client.socket.shutdown(socket.SHUT_WR)
        for client in clients:
            client.close()
        wait_for(lambda: descriptors(game) == before, "their places")
    game.send_signal(signal.SIGUSR1)
    control = world.connect(game)
    wait_for(lambda: counted(control) == 120, "their commands to run")


def test_with_no_free_descriptor_a_client_waits_and_the_game_does_not_spin(world):
    game = serve(world, stderr=subprocess.PIPE)
    reader = subscribed(world, game)
    hang(world, game, "hog")
    waiting = world.connect(game)
    waiting.request("hello")
    assert "Too many open files" in game.stderr.readline()
    assert_does_not_spin(game)
    assert "result" in reader.call("hello")
    game.send_signal(signal.SIGUSR1)
    assert waiting.reply()["result"]["pid"] == game.pid


def test_a_game_with_closed_standard_streams_serves_and_leaves_them_closed(world):
    env = {"LMSG_LISTEN": "tcp:0,fifo:pipes", "LMSG_FILE": "game.log"}
    game = serve(world, env=env, preexec_fn=lambda: os.closerange(0, 3))
    clients = [subscribed(world, game) for _ in range(4)]
    assert [counted(client) for client in clients] == [0] * 4
    wait_for(lambda: not {"0", "1", "2"} & set(os.listdir(f"/proc/{game.pid}/fd")))
    run(clients[0], "quit")
    assert game.wait(PATIENCE) == 0


SESSIONS = {
    "plain": (b"echo a\nsubscribe fatal\necho b\n", 6),
    "json": (json.dumps(request("exec", argv=["echo", "a\nb"])).encode() + b"\n", 1),
    "batch": (json.dumps([request("hello"), request("complete", line="ec")]).encode() + b"\n", 1),
}


@pytest.mark.parametrize("kind", SESSIONS)
def test_whichever_allocation_fails_a_client_gets_whole_lines_or_a_hang_up(world, kind):
    sent, count = SESSIONS[kind]
    base = Baseline(world)
    for failing in range(1, 1000):
        arming = Client(base.game.socket)
        arming.send(f"starve {failing}")
        arming.line()
        client = Client(base.game.socket)
        try:
            client.send(sent)
            lines = [client.line()]
            while len(lines) < count and lines[-1] and not lines[-1].startswith("error"):
                lines.append(client.line())
        except ConnectionError:
            lines = []
        for line in filter(None, lines):
            assert line.endswith("\n")
            assert line.startswith(("> ", "ok", "error: ")) or json.loads(line)
        client.close()
        arming.close()
        if disarm(base.game):
            break
    assert 3 < failing < 999
    base.assert_restored()


def disarm(game):
    """Whether the allocation that was to fail had not come."""
    client = Client(game.socket)
    try:
        client.request("exec", line="starve 0")
        return json.loads(client.line() or "{}").get("result", {}).get("value", 0) > 0
    except ConnectionError:
        return False
    finally:
        client.close()


def test_whichever_allocation_fails_at_the_start_the_game_ends_and_leaves_no_litter(world):
    for failing in range(1, 1000):
        env = {"STARVE": str(failing), "LMSG_LISTEN": "tcp:0,fifo:pipes", "LMSG_FILE": "game.log"}
        code = world.run("served_posix", "quit", "quit", env=env).returncode
        assert code in (0, 2, 3)
        assert not {".in", ".out", ".sock", ".token"} & {p.suffix for p in world.path.rglob("*")}
        for log in world.path.glob("game.log*"):
            assert not Ledger(log.read_bytes().splitlines(keepends=True)).gaps
            log.unlink()
        if code == 3:
            break
    assert 20 < failing < 999
