"""Completion in real shells, on a terminal, against a live game."""
import os
import pty
import select
import subprocess

import pytest
from harness import PATIENCE, SOURCE, freeze, wait_for

FOLDER = SOURCE / "console-tui" / "completion"
SHELLS = {
    "bash": (["bash", "--norc", "--noprofile"], f"source '{FOLDER}/msgcon.bash'"),
    "zsh": (["zsh", "-f"], f"fpath=('{FOLDER}' $fpath); autoload compinit; compinit -u -D"),
}


class Shell:
    def __init__(self, world, name):
        command, setup = SHELLS[name]
        self.terminal, follower = pty.openpty()
        env = {**world.env, "TERM": "dumb", "HOME": str(world.path), "INPUTRC": "/dev/null"}
        streams = {"stdin": follower, "stdout": follower, "stderr": follower}
        process = subprocess.Popen(["setsid", "-c", *command], env=env, cwd=world.path, **streams)
        world.processes.append(process)
        os.close(follower)
        self.type(f"{setup}; PS1=rea''dy:\n", b"ready:")

    def type(self, keys, until):
        os.write(self.terminal, keys.encode())
        shown = b""
        while until not in shown:
            assert select.select([self.terminal], [], [], PATIENCE)[0], shown
            shown += os.read(self.terminal, 4096)

    def complete(self, line, folder):
        """The words of the line after Tab and then X are typed."""
        self.type(f"{line}\tX\x01printf >words '%s\\n' \x05; echo fini''shed\n", b"finished")
        return (folder / "words").read_text().splitlines()[1:]


@pytest.mark.parametrize("name", SHELLS)
def test_tab_completes(world, name):
    game = world.game("engine-stub", "--paused", "--name", "arena")
    (world.path / "smoke.msgcon").touch()
    shell = Shell(world, name)
    for typed, expected in {
        "rep": "replay X",
        "tail --loss": "tail --lossless X",
        "tail -l wa": "tail -l warn X",
        "tail --level=fa": "tail --level=fatal X",
        "tail -g ar": "tail -g arena X",
        "tail type:Dam": "tail type:Damage X",
        "script smo": "script smoke.msgcon X",
        "exec spa": "exec spawn X",
        "exec set physics.gr": "exec set physics.gravity X",
        "exec send Damage amo": "exec send Damage amount=X",
        "exec send KeyPressed key=le": "exec send KeyPressed key=left X",
        f"exec -g unix:{game.socket} togg": f"exec -g unix:{game.socket} toggle X",
        "exec -g absent spa": "exec -g absent spaX",
    }.items():
        assert shell.complete(f"msgcon {typed}", world.path) == expected.split()
    # A game that is slow to reach its next frame answers without its live values.
    wait_for(lambda: "walker" in shell.complete("msgcon exec spawn walk", world.path), "a prefab")
    os.close(shell.terminal)


def test_a_stopped_game_does_not_hang_the_shell(world):
    freeze(world.game())
    assert world.msgcon("_complete", "--", "exec", "").stdout == "words\n"
