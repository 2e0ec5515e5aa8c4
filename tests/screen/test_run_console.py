"""`msgcon run`, `program | msgcon` and text logs, on a terminal."""
import os
import signal
from pathlib import Path

import pytest

from harness import program, wait_for

FOREIGN = program("foreign_posix")


def test_the_console_commands_the_program_and_quitting_ends_it(world, console):
    terminal = console("run", "--", "sh", "-c", f"echo $$ >pid; exec {FOREIGN}")
    terminal.expect(r"sh \d+ running", "ready; input is a pipe")
    terminal.type(":hello there\r")
    terminal.expect("got <hello there>")
    terminal.press("Escape")
    terminal.expect("q quit")
    terminal.press("q")
    assert terminal.exit_code() == 0 and terminal.is_restored()
    assert not Path("/proc", (world.path / "pid").read_text().strip()).exists()


def test_a_crash_stays_on_screen_and_gives_the_exit_code(console):
    terminal = console("run", "--", "sh", "-c", "echo last words; kill -SEGV $$")
    terminal.expect("last words", "crashed with signal 11", r"sh \d+ crashed")
    terminal.press("q")
    assert terminal.exit_code() == 139


def test_a_missing_program_opens_no_console(shell):
    terminal = shell(program("msgcon"), "run", "--", "no-such-game")
    assert terminal.exit_code() == 127
    terminal.expect("cannot run no-such-game")


def test_the_program_is_drained_while_the_console_is_stopped(world, console):
    terminal = console("run", "--", "sh", "-c", "read go; seq 100000; touch done; read stop")
    terminal.expect(r"sh \d+ running")
    os.kill(terminal.pid(), signal.SIGSTOP)
    try:
        assert world.msgcon("exec", "go").returncode == 0
        wait_for((world.path / "done").exists, "the program to finish writing")
    finally:
        os.kill(terminal.pid(), signal.SIGCONT)
    terminal.expect("100000")


@pytest.mark.parametrize("words", [["engine-stub"], ["sh", "-c", "engine-stub; true"]])
def test_a_game_that_links_libmsg_takes_the_commands(console, words):
    terminal = console("run", "--", *words)
    terminal.expect(r"engine-stub \d+ running", r"output \d+")
    terminal.type(":get physics.gravity\r")
    terminal.expect(r"< +-9\.8")
    terminal.press("Escape")
    terminal.expect("q quit")
    terminal.press("q")
    assert terminal.exit_code() == 0


def test_what_such_a_game_prints_is_shown_even_if_it_ends_at_once(console):
    terminal = console("run", "--", "engine-stub", "surplus")
    terminal.expect("unexpected argument", "exited with status 2")
    terminal.press("q")
    assert terminal.exit_code() == 2


def test_a_pipe_opens_the_console(shell):
    terminal = shell("sh", "-c", r"printf 'one\n[net] ERROR: two' | msgcon")
    terminal.expect(r"INFO +output +one", r"ERROR +net +\[net\] ERROR: two")
    terminal.press("q")
    assert terminal.exit_code() == 0


def test_open_reads_a_text_log(opened):
    opened(["one\n", "\x1b[33mWARNING: two\n"]).expect(r"WARN +output +WARNING: two")
