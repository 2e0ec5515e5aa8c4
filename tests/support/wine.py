"""The tests' world for the Windows build: the same calls, with every program under wine."""
import re
import subprocess

import pytest
from harness import Client, World, program, wait_for


class PipeClient(Client):
    """A bare connection to a game's named pipe, through a relay."""

    def __init__(self, relay):
        self.relay = relay
        self.input = relay.stdout
        self.records = []
        self.notifications = []

    def send(self, line):
        self.relay.stdin.write(line if isinstance(line, bytes) else line.encode() + b"\n")
        self.relay.stdin.flush()

    def close(self):
        self.relay.kill()


class WineGame:
    """A game's process, but with the pid that Windows knows it by."""

    def __init__(self, process, recorder):
        self.process = process
        self.recorder = recorder
        self.pid = int(recorder.name.split(".")[1].split("-")[0])
        with recorder.open("rb") as header:
            self.pipe = re.search(rb"pipe:([^\0]+)", header.read(1024))[1].decode()

    def __getattr__(self, name):
        if name == "socket":
            pytest.skip("needs a Unix socket")
        return getattr(self.process, name)


class WineWorld(World):
    def command(self, name):
        if name.endswith("_posix"):
            pytest.skip("needs a POSIX game")
        return ["wine", program(name) + ".exe"]

    def runs(self):
        """Each recorder by its first bytes, since pids come back and recorders get renamed."""
        found = {}
        for path in self.runtime.glob("[A-Za-z]*.rec"):
            try:
                with path.open("rb") as file:
                    found[file.read(80)] = path
            except FileNotFoundError:
                continue
        return found

    def game(self, name="engine-stub", *arguments, **options):
        known = self.runs()
        process = self.start(name, *arguments, **options)

        def listening():
            assert process.poll() is None, f"{name} ended with {process.returncode}"
            return next((path for run, path in self.runs().items() if run not in known), None)

        return WineGame(process, wait_for(listening, f"{name} to listen"))

    def connect(self, game):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": None}
        self.clients.append(PipeClient(self.start("pipe_client_windows", "relay", game.pipe, **pipes)))
        return self.clients[-1]
