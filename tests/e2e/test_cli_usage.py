"""msgcon's command line: help, the man page, mistakes, and choosing a game."""
import json
import re
import shlex
import subprocess

import pytest
from cli import Job
from harness import BUILD, freeze, wait_for

SUBCOMMANDS = ["open", "list", "tail", "dump", "exec", "script", "replay", "run", "help"]


def test_version(world):
    assert re.fullmatch(r"msgcon \d+\.\d+\.\d+\n", world.msgcon("--version").stdout)


def test_help_lists_subcommands_and_exit_codes(world):
    result = world.msgcon("--help")
    assert result.returncode == 0
    for word in [*SUBCOMMANDS, "0", "1", "2", "3", "4", "5", "127"]:
        assert re.search(rf"^  {word} ", result.stdout, re.MULTILINE)


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_each_subcommand_has_help_whose_examples_use_real_options(world, name):
    text = world.msgcon(name, "--help").stdout
    assert text == world.msgcon("help", name).stdout
    assert text.startswith(f"usage: msgcon {name}")
    assert max(map(len, text.splitlines())) <= 80
    examples = re.findall(rf"^      .*msgcon {name}(.*)", text.split("Examples:")[1], re.MULTILINE)
    assert examples
    for example in examples:
        words = shlex.split(re.split(r" [|>&]+ ", example)[0])
        assert world.msgcon(name, "--help", *words).returncode == 0


def test_the_man_page_has_every_option_and_no_warning(world):
    page = BUILD / "console-tui" / "msgcon.1"
    shown = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", page], capture_output=True, text=True
    )
    assert shown.stderr == "" and "@" not in shown.stdout
    for name in SUBCOMMANDS:
        text = world.msgcon(name, "--help").stdout
        assert text.splitlines()[0].removeprefix("usage: ") in shown.stdout
        for option in re.findall(r"^ +(?:-\w, )?(--\w+)", text, re.MULTILINE):
            assert option in shown.stdout


@pytest.mark.parametrize(
    "line, cause",
    [
        ("tial", 'did you mean "tail"?'),
        ("get x", "a command with `exec`"),
        ("./game", "a program with `run`"),
        ("tail --losless", "did you mean --lossless?"),
        ("tail -l", "-l needs a value"),
        ("tail -l loud", '"loud" is not a level'),
        ("tail --raw --json", "use --raw or --json, not both"),
        ("tail --raw=yes", "--raw takes no value"),
        ("tail --timeout -1", "not a number of seconds"),
        ("tail --timeout nan", "not a number of seconds"),
        ("tail -g a -g b", "--game is given twice"),
        ("tail -g /tmp/game.sock", "an address is unix:PATH"),
        ("tail -g tcp:host:port", "port"),
        ("tail (stuck", "bad filter at column"),
        ("exec", "exec needs COMMAND"),
        ("exec --until level>= echo", "bad filter at column"),
        ("list all", '"all" is one word too many'),
        ("replay", "replay needs --file FILE"),
        ("replay --file missing.log", "missing.log"),
        ("script missing.msgcon", "cannot read missing.msgcon"),
        ("script .", "cannot read ."),
    ],
)
def test_bad_usage_exits_2_and_names_the_cause(world, line, cause):
    result = world.msgcon(*line.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


def test_with_no_game_it_exits_3_and_says_where_it_looked(world):
    for words in (["exec", "echo", "hi"], ["tail"], ["script", "-"]):
        result = world.msgcon(*words, input="echo hi\n")
        assert result.returncode == 3
        assert str(world.runtime) in result.stderr


def test_a_game_is_chosen_by_name_pid_or_address(world):
    server = world.game("engine-stub", "--name", "server")
    twins = [world.game("engine-stub", "--name", "client") for _ in range(2)]
    for number, game in enumerate([server, *twins]):
        world.connect(game).call("exec", line=f"set player.name p{number}")

    def ask(*choice):
        return world.msgcon("exec", *choice, "get", "player.name")

    assert ask("-g", "server").stdout == "p0\n"
    assert ask(f"--game={twins[0].pid}").stdout == "p1\n"
    assert ask(f"-gunix:{twins[1].socket}").stdout == "p2\n"
    assert world.msgcon("-g", "SERVER", "exec", "get player.name").stdout == "p0\n"
    for choice, candidates in (([], [server, *twins]), (["-g", "client"], twins)):
        result = ask(*choice)
        assert result.returncode == 3
        assert re.findall(r"\d+", result.stderr) == [str(game.pid) for game in candidates]
    assert 'did you mean "server"?' in ask("-g", "servre").stderr


def test_a_live_game_wins_and_a_dead_one_is_pointed_to(world):
    dead = world.start("actor_posix", "kill")
    dead.wait()
    result = world.msgcon("tail")
    assert result.returncode == 3
    assert f"msgcon dump -g {dead.pid}" in result.stderr
    world.game("engine-stub", "--name", "actor")
    assert world.msgcon("exec", "-g", "actor", "echo", "hi").stdout == "hi\n"


@pytest.mark.parametrize("by_address", [False, True])
def test_wait_waits_for_the_game(world, by_address):
    address = f"unix:{world.path}/extra.sock"
    job = Job(world, "exec", "--wait", "-t60", "-g", address if by_address else "late", "echo hi")
    job.wait_until_looking()
    world.start("engine-stub", "--name", "late", env={"LMSG_LISTEN": address})
    assert (job.wait(), job.output) == (0, "hi\n")


def test_a_wait_that_times_out_exits_4(world):
    result = world.msgcon("exec", "--wait", "--timeout", "0.05", "echo")
    assert result.returncode == 4
    assert "timed out after 0.05 s: no game is running" in result.stderr


def test_list_tells_the_four_states(world):
    assert (world.msgcon("list").returncode, world.msgcon("list", "--json").stdout) == (0, "")
    games = {"running": world.game(), "stopped": world.game()}
    freeze(games["stopped"])
    for state, action in (("exited", "log=1"), ("crashed", "kill")):
        games[state] = world.start("actor_posix", action)
        games[state].wait()
    expected = {game.pid: state for state, game in games.items()}

    def listed():
        rows = map(json.loads, world.msgcon("list", "--json").stdout.splitlines())
        return {row["pid"]: row["state"] for row in rows}

    def tabled():
        rows = [line.split() for line in world.msgcon("list").stdout.splitlines()[1:]]
        return {int(row[1]): row[2] for row in rows}

    wait_for(lambda: listed() == expected == tabled(), "the states")
