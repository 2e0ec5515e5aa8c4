"""Runs each example of docs/scripting.md, and checks what it says that it prints."""
import json
import os
import re
import signal
import socket
import subprocess

import pytest
from harness import PATIENCE, SOURCE

PAGE = (SOURCE / "docs" / "scripting.md").read_text()
EXAMPLES = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)

# Does on this machine what the example asks of ssh: runs a command, or forwards a Unix socket.
SSH = """
ssh() {
    [[ $1 == devkit ]] && { "${@:2}"; return; }
    local ends=${*: -2:1}
    socat "UNIX-LISTEN:${ends%%:*},fork" "UNIX-CONNECT:${ends#*:}" &
    until socat -u /dev/null "UNIX-CONNECT:${ends%%:*}" 2>/dev/null; do :; done
}
"""


def run(world, example, **env):
    with open(world.path / "output", "w+") as output:
        shell = subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", SSH + example],
            cwd=world.path,
            env={**world.env, **env},
            stdin=subprocess.DEVNULL,
            stdout=output,
            start_new_session=True,
        )
        try:
            os.waitid(os.P_PID, shell.pid, os.WEXITED | os.WNOWAIT)
        finally:
            os.killpg(shell.pid, signal.SIGKILL)
        assert shell.wait() == 0
        output.seek(0)
        printed = output.read().splitlines()
    for promised in re.findall(r"# prints: (.*)", example):
        assert promised in printed


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_example(world, example):
    if "ssh " in example:
        world.game()
    with socket.socket(socket.AF_UNIX) as collector:
        collector.bind(str(world.path / "collector.sock"))
        collector.listen()
        collector.settimeout(PATIENCE)
        run(world, example, COLLECTOR=collector.getsockname())
        if "$COLLECTOR" in example:
            with collector.accept()[0] as feed, feed.makefile() as lines:
                records = [json.loads(line) for line in lines]
            keys = {"time", "seq", "frame", "thread", "level", "channel", "type", "source", "body"}
            assert records and all(keys <= record.keys() for record in records)


def test_the_exit_codes_are_those_of_the_help(world):
    documented = re.findall(r"^\| (\d+) \| (.*) \|$", PAGE, re.MULTILINE)
    assert documented == re.findall(r"^  (\d+) +(.*)", world.msgcon("--help").stdout, re.MULTILINE)
