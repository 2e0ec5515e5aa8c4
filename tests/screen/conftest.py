"""Fixtures for the tests that drive the console in tmux."""
import pytest
from harness import program
from terminal import Terminal


@pytest.fixture
def shell(world):
    """Runs a command in a terminal."""
    terminals = []

    def start(*command, size=(80, 24), env=None):
        settings = [f"{name}={value}" for name, value in (env or {}).items()]
        words = ["env", *settings, *map(str, command)]
        terminals.append(Terminal(words, world.env, world.path, size))
        return terminals[-1]

    yield start
    for terminal in terminals:
        terminal.close()


@pytest.fixture
def console(shell):
    """Starts msgcon with these arguments, and waits for its first screen."""

    def start(*arguments, **options):
        terminal = shell(program("msgcon"), *arguments, **options)
        terminal.expect(r"\? help")
        return terminal

    return start


@pytest.fixture
def opened(world, console):
    """Opens the console on a log file of these lines, and waits until it is read."""

    def start(lines, **options):
        (world.path / "test.log").write_text("".join(lines), encoding="utf-8")
        terminal = console("open", "test.log", **options)
        terminal.expect(r"test\.log +[\d,]+ lines?")
        return terminal

    return start


@pytest.fixture
def attached(world, console):
    """Opens the console on a paused engine-stub, which is its `game`."""

    def start(*arguments, **options):
        game = world.game("engine-stub", "--paused", *arguments)
        terminal = console(**options)
        terminal.expect(f"{game.pid} running")
        terminal.game = game
        return terminal

    return start
