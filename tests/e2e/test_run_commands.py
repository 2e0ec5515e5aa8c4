"""Commands and profiles under `msgcon run`."""
import json
import re
import subprocess

import pytest

from harness import SOURCE, parse_records, program, wait_for

FOREIGN = program("foreign_posix")
PROFILE = {
    "version": 1,
    "levels": {"warn": ["careful", "mind"], "fatal": "doom"},
    "colour_codes": "~[0-9]",
    "echo": "echo {}",
    "failures": "^failed",
    "unknown": "^got <frob",
    "line_limit": 200,
}


def host(world, *words, profile=None, **options):
    options = {"stdout": subprocess.DEVNULL, **options}
    if profile is None:
        return world.game("msgcon", "run", "--", *words, **options)
    (world.path / "p.json").write_text("\ufeff" + json.dumps(profile, indent=1), encoding="utf-8")
    return world.game("msgcon", "run", "--profile", "p.json", "--", *words, **options)


def reply(world, *words):
    result = world.msgcon("exec", *words)
    return result.returncode, result.stdout


def test_a_line_goes_as_typed_and_words_stay_words(world):
    host(world, FOREIGN)
    for words, line in (
        (['set a "b; wait \\q # c'], 'set a "b; wait \\q # c'),
        (["help"], "help"),
        (["say", "a;quit", "", "b c", "\\"], 'say "a;quit" "" "b c" \\'),
    ):
        code, output = reply(world, "--until", "got", *words)
        assert code == 0 and output.endswith(f"got <{line}>\n")
    for words in (["one\ntwo"], ["say", "one\ntwo"], ["say", 'a";quit']):
        assert reply(world, *words) == (1, "")
    assert world.msgcon("dump", "--count", "type:Log got").stdout == "3\n"


def test_lines_go_one_at_a_time_with_no_echo_command(world):
    host(world, FOREIGN)
    script = "".join(f"n{n}\n" for n in range(50)) + "".join(f"expect <n{n}>\n" for n in range(50))
    result = world.msgcon("script", "-", input=script.replace("<", '"got <').replace(">", '>"'))
    assert result.returncode == 0, result.stderr


def test_libmsgs_own_commands_stand_behind_a_prefix(world):
    host(world, FOREIGN)
    assert reply(world, "lmsg", "echo", "hi") == (0, "hi\n")
    assert reply(world, "lmsg wait 2") == (0, "")


def test_a_program_that_never_reads_holds_up_only_its_commands(world):
    game = host(world, "sh", "-c", "until test -e go; do echo alive; sleep 0.02; done; exec cat")
    assert reply(world, "first") == (0, "")
    late = world.msgcon("exec", "--timeout", "0.2", "second")
    assert late.returncode == 4
    count = lambda: int(world.msgcon("dump", "--count", "alive").stdout)
    before = count()
    wait_for(lambda: count() > before, "more output")
    (world.path / "go").touch()
    assert reply(world, "--until", "third", "third")[0] == 0
    assert world.msgcon("dump", "--count", "type:Log (first or second)").stdout == "1\n"
    game.terminate()
    assert game.wait() == 143


def test_a_command_larger_than_the_pipe_arrives_whole(world):
    game = host(world, "sh", "-c", "head -n 1 | wc -c", stdout=subprocess.PIPE)
    assert "result" in world.connect(game).call("exec", line="x" * 1_000_000)
    assert game.stdout.read() == "1000001\n"


def test_a_program_that_closed_its_input(world):
    game = host(world, "sh", "-c", "exec sleep 600 <&- >$(echo closed >&2; echo /dev/null)",
                stdout=subprocess.PIPE)
    assert game.stdout.readline() == "closed\n"
    wait_for(lambda: "closed its standard input" in world.msgcon("exec", "hi").stderr, "a refusal")


@pytest.mark.parametrize("kind, seen", [("pipe", "a pipe"), ("pty", "a terminal")])
def test_an_echo_command_gives_each_command_its_own_output(world, kind, seen):
    game = host(world, FOREIGN, "lines", profile={**PROFILE, "input": kind}, stdout=subprocess.PIPE)
    assert reply(world, "hello") == (0, "got <hello>\n")
    assert reply(world, "part no end") == (0, "no end\n")
    assert reply(world, "echo ~1mind~2~3 it") == (0, "mind it \n")
    assert reply(world, "echo failed") == (1, "failed \n")
    assert reply(world, "frob") == (127, "got <frob>\n")
    assert reply(world, "x" * 200) == (0, f"got <{'x' * 200}>\n")
    assert "200 at most" in world.msgcon("exec", "x" * 201).stderr
    assert reply(world, "quit 0") == (0, "bye\n")
    passed = game.stdout.read()
    assert passed.startswith(f"ready; input is {seen}\ngot <hello>\nno end~1mind")
    dumped = world.msgcon("dump", "--raw").stdout
    assert "msgcon" not in passed + dumped
    assert [record.body for record in parse_records(dumped) if record.level == 3] == ["mind it "]


def test_clients_at_once_each_get_their_own_replies(world):
    game = host(world, FOREIGN, "lines", profile=PROFILE)
    clients = [world.connect(game) for _ in range(4)]
    for n in range(10):
        for number, client in enumerate(clients):
            client.request("exec", id=n, line=f"{number}.{n}")
    for number, client in enumerate(clients):
        outputs = [client.reply()["result"]["output"] for _ in range(10)]
        assert outputs == [f"got <{number}.{n}>\n" for n in range(10)]


def test_a_swallowed_marker_is_sent_again(world):
    host(world, FOREIGN, "lines", profile=PROFILE)
    assert reply(world, "ask" + " " * 190) == (0, "swallowed 1\n")


def test_a_command_that_crashes_the_program_fails(world):
    game = host(world, FOREIGN, "lines", profile=PROFILE, stderr=subprocess.DEVNULL)
    result = world.msgcon("exec", "crash")
    assert result.returncode == 1 and "crashed" in result.stderr
    assert game.wait() == 139


@pytest.mark.parametrize("content, cause", [
    (None, "use plain, quake3 or a JSON file"),
    ('{\n"echo" 1}', "line 2"),
    ("[]", "JSON object"),
    ('{"version": 2}', '"version" must be 1'),
    ('{"failure": []}', 'did you mean "failures"'),
    ('{"failures": ["("]}', "bad pattern"),
    ('{"levels": {"loud": "x"}}', "keys are trace"),
    ('{"echo": "echo"}', "{}"),
    ('{"line_limit": -1}', "whole number"),
    ('{"input": "file"}', '"pipe" or "pty"'),
])
def test_a_bad_profile_is_refused_before_the_program_starts(world, content, cause):
    if content:
        (world.path / "p.json").write_text(content)
    result = world.msgcon("run", "--profile", "p.json", "--", "touch", "started")
    assert result.returncode == 2 and cause in result.stderr
    assert not (world.path / "started").exists()


def test_the_manuals_profile_commands_a_shell(world):
    manual = (SOURCE / "docs" / "run.md").read_text(encoding="utf-8")
    host(world, "sh", profile=json.loads(re.search(r"```json\n(.*?)```", manual, re.S)[1]))
    assert reply(world, "echo $((6 * 7))") == (0, "42\n")
    assert reply(world, "frobnicate")[0] == 127
