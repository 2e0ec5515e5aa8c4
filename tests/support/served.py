"""Helpers for the tests of the server, which drive tests/support/games/served_posix.c."""
import json
import os
import re
import socket
import time
from pathlib import Path

from harness import PATIENCE, SANITIZER, Client, parse_record, wait_for

MIB = 1 << 20
SCALE = 10 if SANITIZER else 1  # divides the largest counts


def serve(world, *lines, **options):
    return world.game("served_posix", *lines, **options)


def request(method, id=1, **params):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params}


def ask(client, message):
    """Sends a message, or a line as it is, and returns the next JSON line."""
    client.send(message if isinstance(message, (str, bytes)) else json.dumps(message))
    return json.loads(client.line())


def run(client, line):
    """The result of a command that must succeed."""
    reply = client.call("exec", line=line)
    assert "result" in reply, reply
    return reply["result"]


def counted(client):
    return run(client, "count 0")["value"]


def subscribed(world, game, **params):
    client = world.connect(game)
    assert "seq" in client.call("subscribe", **params)["result"]
    assert json.loads(client.line())["method"] == "hello"
    return client


def hang(world, game, command="hang"):
    """Returns once the game's thread is held. SIGUSR1 lets it go."""
    client = world.connect(game)
    client.send(command)
    assert client.line() == "> hanging\n"
    return client


def read_through(client, seq):
    """The lines up to record `seq`: a Record for each record, and a dict for the rest."""
    lines = []
    while not lines or getattr(lines[-1], "seq", 0) < seq:
        line = client.line()
        assert line, "the game hung up"
        lines.append(parse_record(line) if line[0].isdigit() else json.loads(line))
    return lines


class Ledger:
    """Checks that records and gaps account for every seq, in order, once each."""

    def __init__(self, lines=(), until=None):
        self.next = 1
        self.records = 0
        self.gaps = []
        self.bye = None
        self.read(lines, until)

    def read(self, lines, until=None):
        for line in lines:
            assert line.endswith(b"\n")
            if line[0] != ord("{"):
                assert int(line[28 : line.index(b"\t", 28)]) == self.next
                self.next += 1
                self.records += 1
            elif (message := json.loads(line)).get("method") == "gap":
                gap = message["params"]
                assert (gap["from"], gap["to"]) == (self.next, self.next + gap["count"] - 1)
                self.next += gap["count"]
                self.gaps.append(gap)
            elif message.get("method") == "bye":
                self.bye = message["params"]
                assert self.bye["end_seq"] == self.next - 1
            if until and self.next > until:
                return
        assert not until, "the stream ended early"


def listening(world, game, scheme):
    """What follows `scheme` in the game's address of that kind."""
    client = Client(game.socket)
    addresses = client.call("hello")["result"]["listen"]
    client.close()
    return next(text.removeprefix(scheme) for text in addresses if text.startswith(scheme))


class TcpClient(Client):
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.input = self.socket.makefile("rb")
        self.records = []
        self.notifications = []


def descriptors(game):
    return len(os.listdir(f"/proc/{game.pid}/fd"))


def anonymous_memory(game):
    status = Path(f"/proc/{game.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) * 1024


def cpu_seconds(game):
    fields = Path(f"/proc/{game.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def assert_does_not_spin(game):
    def a_quiet_stretch():
        cpu, start = cpu_seconds(game), time.monotonic()
        wait_for(lambda: time.monotonic() - start > 0.5)
        return cpu_seconds(game) - cpu < 0.04

    wait_for(a_quiet_stretch, "the game to go quiet")


def assert_frames_go_on(client):
    first = run(client, "echo")["frame"]
    assert run(client, "wait 20")["frame"] >= first + 20
