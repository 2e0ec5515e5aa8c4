"""Finding games, losing them, and several at once."""
import os
import signal

from harness import freeze, thaw
from logs import expect_prompt, expect_selected


def paused(world, name):
    return world.game("engine-stub", "--paused", "--name", name)


def test_attaching_late_shows_every_line_once_and_goes_on_live(world, console):
    paused(world, "late")
    world.msgcon("exec", "flood", "5000")
    terminal = console()
    terminal.type("fchannel:flood\r")
    terminal.expect(r"line 4999\n.* line 5000$", "5,000 of", without="×")
    world.msgcon("exec", "flood", "2")
    terminal.expect(r"line 5000\n.* line 1\n.* line 2$", "5,002 of")


def test_following_stops_on_scrolling_and_counts_what_is_new(world, attached):
    terminal = attached()
    world.msgcon("exec", "flood", "50")
    terminal.expect("line 50$")
    terminal.press("Up", "Up")
    expect_selected(terminal, "line 49$")
    world.msgcon("exec", "flood", "1200")
    terminal.expect("1,201 new", "line 50$", without="line 1200")
    terminal.press("End")
    terminal.expect("line 1200$", " follow$")


def test_the_header_shows_the_games_pace(world, console):
    world.game("engine-stub")
    console().expect(r"engine-stub \d+ running +frame \d+ +\d+ fps +[\d.k]+ lines/s")


def test_it_waits_then_reconnects_by_name_and_keeps_the_scrollback(world, console):
    terminal = console(size=(100, 50))
    terminal.expect("Waiting for a game")
    terminal.type(":echo early\r")
    terminal.expect("not sent")
    first = paused(world, "mygame")
    terminal.expect(f"mygame {first.pid} running")
    terminal.type("\rquit\r")
    terminal.expect(f"── mygame {first.pid} exited")
    paused(world, "stranger")
    second = paused(world, "mygame")
    terminal.expect(f"● mygame {second.pid} running", "<  early", f"── mygame {first.pid} exited")


def test_a_crash_shows_its_last_line_and_no_filter_hides_it(attached):
    terminal = attached()
    terminal.type(":crash\r\007")
    terminal.expect(r"FATAL .* this is the last line\n ── .*crashed", r"\A ● .* crashed")
    terminal.type("fabsent\r")
    terminal.expect("── .*crashed", without="FATAL")


def test_a_run_that_dies_between_two_looks_is_shown(world, console):
    terminal = console()
    terminal.expect("Waiting for a game")
    terminal.type(":")
    expect_prompt(terminal, ": ")
    os.kill(terminal.pid(), signal.SIGSTOP)
    game = paused(world, "brief")
    world.msgcon("exec", "crash")
    game.wait()
    os.kill(terminal.pid(), signal.SIGCONT)
    terminal.expect("this is the last line", f"brief {game.pid} crashed")


def test_a_stopped_game_says_so_and_nothing_doubles_when_it_resumes(world, attached):
    terminal = attached()
    world.msgcon("exec", "flood", "3")
    freeze(terminal.game)
    terminal.expect(r"\A ● .* stopped", "line 3$")
    thaw(terminal.game)
    terminal.type(":echo back\r")
    assert terminal.expect(r"\A ● .* running", "<  back", without="×").count("line 3") == 1


def test_the_game_runs_on_while_the_console_is_stopped_or_killed(world, attached):
    terminal = attached()
    for how in (signal.SIGSTOP, signal.SIGKILL):
        os.kill(terminal.pid(), how)
        assert world.msgcon("exec", "--timeout", "60", "flood 50000; step 5").returncode == 0


def test_several_games_give_a_picker(world, console):
    paused(world, "alpha")
    beta = paused(world, "beta")
    terminal = console()
    terminal.expect("pick a game", r"alpha +\d+ .* running", r"beta +\d+ .* running")
    terminal.press("Down", "Enter")
    terminal.expect(f"● beta {beta.pid} running", "INFO", without="alpha")
    terminal.press("p", "Space", "Up", "Enter")
    terminal.expect(r"● beta \d+ running +● alpha \d+ running")


def test_a_game_that_starts_later_is_offered_until_the_picker_shows_it(world, console):
    paused(world, "earlier")
    paused(world, "alpha")
    terminal = console("-g", "alpha")
    terminal.expect(r"alpha \d+ running")
    beta = paused(world, "beta")
    terminal.expect(f"beta {beta.pid} started; p picks games")
    world.msgcon("exec", "-g", "beta", "quit")
    terminal.expect(without="p picks games")
    twin = paused(world, "alpha")
    terminal.expect(f"alpha {twin.pid} started; p picks games")
    terminal.press("p")
    terminal.expect("pick a game", without="p picks games")


def test_games_merge_and_a_command_goes_to_one_or_to_all(world, console):
    for name in ("server", "client"):
        paused(world, name)
    for name in ("client", "server", "client"):
        world.msgcon("exec", "-g", name, "flood", "1")
    terminal = console("-g", "server", "-g", "client", size=(100, 30))
    terminal.expect(r"client INFO.* line 1\n.*\n.*server INFO.* line 1\n.*\n.*client INFO.* line 1$")
    terminal.type(":echo one\r\030echo two\r\030")
    expect_prompt(terminal, "all: ")
    terminal.type("echo both\r")
    wanted = ("server <  one", "client <  two", "server <  both", "client <  both")
    terminal.expect(*wanted, without="client <  one|server <  two")


def test_a_dead_games_recorder_opens(world, console):
    game = paused(world, "dead")
    world.msgcon("exec", "crash")
    game.wait()
    console("open", next(world.runtime.glob("*.rec"))).expect("this is the last line", "crashed")


def test_a_reply_keeps_its_place_in_a_merge_when_the_game_dies(world, console):
    for name in ("server", "client"):
        paused(world, name)
    terminal = console("-g", "server", "-g", "client", size=(100, 30))
    terminal.expect("running .* running")
    terminal.type(":crash\r")
    terminal.expect(r">  crash\n.*the last line\n(.*\n)?.*<  crash: server \d+ crashed")
