"""Starts games and msgcon in a runtime folder of their own, and cleans up after them."""
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections import namedtuple
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MSGCON_BUILD", SOURCE / "build")).resolve()
SANITIZER = os.environ.get("MSGCON_SANITIZER", "")  # "", "address" or "thread"
WINE = "MSGCON_WINE" in os.environ  # the build is for Windows
PATIENCE = 60  # seconds: only a failing test waits this long

# What LeakSanitizer says, and no finding, if the clean-up kills a process amid its check at exit.
KILLED_AMID_CHECK = re.compile(r"^==\d+==Unable to get registers from thread \d+\.\n", re.M)

Record = namedtuple("Record", "time seq frame thread level channel type source body")


def program(name):
    """The path of msgcon, engine-stub, or a program built from tests/support/games."""
    folder = {"msgcon": "console-tui", "engine-stub": "engine-stub"}.get(name, "tests/support")
    return str(BUILD / folder / name)


def wait_for(condition, what="the condition", timeout=PATIENCE):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.005)
    return value


def parse_record(line):
    columns = line.rstrip("\n").split("\t")
    assert len(columns) == 9, line
    return Record(*(int(text) if i in (1, 2, 4) else text for i, text in enumerate(columns)))


def parse_records(text):
    """The records among the lines of a stream or a log file."""
    return [parse_record(line) for line in text.split("\n") if line[:1].isdigit()]


class Client:
    """A bare connection to a game's Unix socket."""

    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.socket.settimeout(PATIENCE)
        self.input = self.socket.makefile("rb")
        self.records = []  # those that arrived while waiting for a reply
        self.notifications = []

    def send(self, line):
        self.socket.sendall(line if isinstance(line, bytes) else line.encode() + b"\n")

    def line(self):
        """The next line with its end, or "" once the game has hung up."""
        return self.input.readline().decode()

    def request(self, method, id=1, **params):
        self.send(json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params}))

    def reply(self):
        while True:
            line = self.line()
            assert line, "the game hung up"
            if line[0].isdigit():
                self.records.append(parse_record(line))
            elif "method" in (message := json.loads(line)):
                self.notifications.append(message)
            else:
                return message

    def call(self, method, **params):
        self.request(method, **params)
        return self.reply()

    def close(self):
        self.input.close()
        self.socket.close()


class World:
    """A scratch folder, the environment that points into it, and the processes started there."""

    def __enter__(self):
        self.path = Path(tempfile.mkdtemp(prefix="msgcon-"))
        self.runtime = self.path / "run"
        self.env = {key: value for key, value in os.environ.items() if not key.startswith("LMSG_")}
        self.env["LMSG_DIR"] = str(self.runtime)
        for kind in ("CONFIG", "STATE", "CACHE", "DATA"):
            self.env[f"XDG_{kind}_HOME"] = str(self.path / kind.lower())
        for tool in ("ASAN", "UBSAN", "TSAN"):
            self.env[f"{tool}_OPTIONS"] = f"log_path={self.path}/sanitizer:handle_segv=0"
        self.env["TSAN_OPTIONS"] += f":suppressions={SOURCE}/tests/support/tsan.supp"
        folders = [str(Path(program(name)).parent) for name in ("msgcon", "engine-stub")]
        self.env["PATH"] = os.pathsep.join([*folders, self.env["PATH"]])
        self.processes = []
        self.clients = []
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.close()
        for process in self.processes:
            process.kill()
            process.wait()
        reports = [path.read_text(errors="replace") for path in self.path.glob("sanitizer.*")]
        reports = [KILLED_AMID_CHECK.sub("", report) for report in reports]
        shutil.rmtree(self.path, ignore_errors=True)
        assert not any(reports), "\n".join(reports)

    def command(self, name):
        return [program(name)]

    def start(self, name, *arguments, env=None, **options):
        """Starts a program in the background. Options are those of subprocess.Popen."""
        options = {"stdin": subprocess.DEVNULL, "cwd": self.path, "encoding": "utf-8", **options}
        process = subprocess.Popen(
            [*self.command(name), *map(str, arguments)], env={**self.env, **(env or {})}, **options
        )
        self.processes.append(process)
        return process

    def run(self, name, *arguments, input=None, timeout=PATIENCE, **options):
        """Runs a program to its end, and returns its exit code and output."""
        pipe = subprocess.PIPE
        options = {"stdin": pipe, "stdout": pipe, "stderr": pipe, **options}
        process = self.start(name, *arguments, **options)
        output, errors = process.communicate(input, timeout=timeout)
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)

    def msgcon(self, *arguments, **options):
        return self.run("msgcon", *arguments, **options)

    def game(self, name="engine-stub", *arguments, **options):
        """Starts a game and waits until it listens. Its `socket` and `recorder` are paths."""
        process = self.start(name, *arguments, **options)

        def listening():
            assert process.poll() is None, f"{name} ended with {process.returncode}"
            return next(self.runtime.glob(f"[A-Za-z]*.{process.pid}.rec"), None)

        process.recorder = wait_for(listening, f"{name} to listen")
        process.socket = process.recorder.with_suffix(".sock")
        return process

    def connect(self, game):
        self.clients.append(Client(game.socket))
        return self.clients[-1]


def freeze(process):
    """Stops a process as a debugger would, and returns once it has stopped."""
    process = getattr(process, "process", process)  # under wine, a game's pid is not the system's
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WNOWAIT)


def thaw(process):
    process.send_signal(signal.SIGCONT)
