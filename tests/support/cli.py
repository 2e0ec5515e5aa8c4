"""What the tests of msgcon's subcommands share."""
import json
import os
import pty
import re
import socket
import subprocess
import threading
import time
from pathlib import Path

from harness import PATIENCE, wait_for

PIPE = subprocess.PIPE


def target(link):
    try:
        return os.readlink(link)
    except FileNotFoundError:
        return ""


class Job:
    """msgcon in the background, with its output in files."""

    def __init__(self, world, *arguments, **options):
        stem = world.path / f"job{len(world.processes)}"
        self.paths = stem.with_suffix(".out"), stem.with_suffix(".err")
        with open(self.paths[0], "w") as output, open(self.paths[1], "w") as errors:
            self.process = world.start("msgcon", *arguments, stdout=output, stderr=errors, **options)

    @property
    def output(self):
        return self.paths[0].read_text()

    @property
    def errors(self):
        return self.paths[1].read_text()

    def wait_for(self, text):
        wait_for(lambda: text in self.output or text in self.errors, repr(text))

    def wait(self):
        return self.process.wait(PATIENCE)

    def wait_until_looking(self):
        """Returns once it has gone to sleep in its event loop, so after its first look."""

        folder = Path(f"/proc/{self.process.pid}")

        def is_asleep():
            has_loop = any("eventpoll" in target(fd) for fd in (folder / "fd").iterdir())
            return has_loop and (folder / "stat").read_text().split()[2] == "S"

        wait_for(is_asleep, "msgcon to wait")


def bodies(text, channel):
    return re.findall(rf"\t{channel}\tLog\t[^\t]*\t(.*)\n", text)


def numbered(count):
    return [f"line {number}" for number in range(1, count + 1)]


def on_terminal(world, *arguments):
    """The bytes that msgcon writes to a terminal."""
    leader, follower = pty.openpty()
    process = world.start("msgcon", *arguments, stdout=follower, stderr=follower)
    os.close(follower)
    written = b""
    try:
        while piece := os.read(leader, 65536):
            written += piece
    except OSError:  # a terminal ends with EIO
        pass
    os.close(leader)
    process.wait(PATIENCE)
    return written


def record_line(seq, body):
    return f"2027-01-02T09:00:00.000000Z\t{seq}\t1\tmain\t2\tfake\tLog\tfake.c:1\t{body}\n"


def notification(method, **params):
    return json.dumps({"jsonrpc": "2.0", "method": method, "params": params}) + "\n"


class RemoteGame:
    """Stands in for a game with no recorder here. Once subscribed to, it sends `stream` in pieces of
    `piece` bytes; it then hangs up, unless it is `staying`."""

    def __init__(self, world, stream, piece=1 << 20, staying=False, protocol=1):
        path = world.path / "remote.sock"
        self.address = f"unix:{path}"
        self.stream, self.piece, self.staying = stream.encode(), piece, staying
        self.hello = {"protocol": protocol, "name": "remote", "pid": 7, "run": "abc", "frame": 1}
        self.listener = socket.socket(socket.AF_UNIX)
        self.listener.bind(str(path))
        self.listener.listen()
        threading.Thread(target=self.serve, daemon=True).start()

    def serve(self):
        with self.listener, self.listener.accept()[0] as peer, peer.makefile("rb") as requests:
            try:
                for request in map(json.loads, requests):
                    if not self.answer(peer, request):
                        return
            except ConnectionError:
                pass

    def answer(self, peer, request):
        results = {
            "hello": {**self.hello, "clock": int(time.monotonic() * 1000), "next_seq": 1},
            "subscribe": {"seq": 0},
            "describe": {"types": [], "variables": []},
        }
        if result := results.get(request["method"]):
            reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
            peer.sendall(json.dumps(reply).encode() + b"\n")
        if request["method"] != "subscribe":
            return True
        for at in range(0, len(self.stream), self.piece):
            peer.sendall(self.stream[at : at + self.piece])
        return self.staying
