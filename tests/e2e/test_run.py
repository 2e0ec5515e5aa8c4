"""`msgcon run` and `program | msgcon`, with no terminal: output, endings and signals."""
import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import parse_records, program, wait_for

FOREIGN = program("foreign_posix")


def host(world, *words, **options):
    return world.game("msgcon", "run", *words, **{"stdout": subprocess.DEVNULL, **options})


def records(world):
    return parse_records(world.msgcon("dump", "--raw").stdout)


def bodies(world):
    return [record.body for record in records(world)]


def run_shell(world, script, **options):
    return world.msgcon("run", "--", "sh", "-c", script, **options)


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rsplit(") ", 1)[1][0]
    except OSError:
        return "Z"


def test_output_that_is_never_flushed_arrives_while_the_program_runs(world):
    game = host(world, "--name", "alien", "--", FOREIGN, stdout=subprocess.PIPE)
    assert game.stdout.readline() == "ready; input is a pipe\n"
    tail = world.start("msgcon", "tail", "-g", "alien", stdout=subprocess.PIPE)
    assert tail.stdout.readline().endswith("INFO   output        ready; input is a pipe\n")


def test_lines_are_cleaned_and_tagged_and_the_bytes_pass_through(world):
    output = (b"\x1b[33mWARNING: hot\x1b[0m\n[net] [error] lost\n1%\r100%\nab\bc\n"
              b"bad \xff\x00 bytes\nno end")
    (world.path / "output").write_bytes(output)
    result = run_shell(world, "echo just stderr >&2; cat output", encoding=None)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"just stderr\n" + output, b"")
    assert [(record.level, record.channel, record.body) for record in records(world)] == [
        (2, "output", "just stderr"), (3, "output", "WARNING: hot"), (4, "net", "[net] [error] lost"),
        (2, "output", "100%"), (2, "output", "ac"), (2, "output", "bad \\xff\\x00 bytes"),
        (2, "output", "no end"),
    ]


def test_a_prompt_is_shown_while_the_program_waits(world):
    host(world, "--", "sh", "-c", "printf 'name? '; read name")
    wait_for(lambda: bodies(world) == ["name? "], "the prompt")


def test_a_line_of_ten_megabytes_is_cut_with_its_lost_length(world):
    result = run_shell(world, "head -c 10000000 /dev/zero | tr '\\0' x; printf '\\nnext\\n'")
    assert result.stdout == "x" * 10_000_000 + "\nnext\n"
    *_, long, following = bodies(world)
    kept = long.count("x")
    assert kept > 1_000_000 and long[kept:] == f" [cut: {10_000_000 - kept} more bytes]"
    assert following == "next"


@pytest.mark.parametrize("reader", ["stuck", "gone"])
def test_the_program_is_drained_whatever_reads_the_output(world, reader):
    game = host(world, "--", "sh", "-c", "read go; seq 200000; touch done; read stop",
                stdout=subprocess.PIPE)
    if reader == "gone":
        game.stdout.close()
    assert world.msgcon("exec", "go").returncode == 0
    wait_for((world.path / "done").exists, "the program to finish writing")
    assert world.msgcon("exec", "stop").returncode == 0
    if reader == "stuck":
        assert game.stdout.read().split() == [str(n) for n in range(1, 200_001)]
    assert game.wait() == 0


def test_a_program_that_cannot_start(world):
    (world.path / "text").write_text("not executable")
    for name, code, cause in (("no-such-game", 127, "No such file"), ("./text", 126, "Permission")):
        result = world.msgcon("run", "--", name)
        assert result.returncode == code and f"cannot run {name}: {cause}" in result.stderr
    assert not list(world.runtime.glob("*"))


def test_the_exit_status_is_the_programs(world):
    assert run_shell(world, "exit 42").returncode == 42
    assert bodies(world) == ["the program exited with status 42"]
    assert "exited" in world.msgcon("list").stdout


def test_a_crash_just_after_the_last_line_shows_as_a_crash(world):
    game = host(world, "--", FOREIGN, stderr=subprocess.PIPE, env={"LMSG_FILE": "run.log"})
    tail = world.start("msgcon", "tail", stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert "ready" in tail.stdout.readline()
    world.msgcon("exec", "crash")
    assert game.wait() == 128 + signal.SIGSEGV and "crashed" in game.stderr.read()
    assert "the last line" in tail.stdout.read() and tail.wait() == 3
    *_, last, verdict = records(world)
    assert last.body == "the last line" and verdict.level == 5 and "signal 11" in verdict.body
    assert "crashed" in world.msgcon("list").stdout
    assert (world.path / "run.log").read_text().endswith(f"\t{verdict.body}\n")


@pytest.mark.parametrize("name", ["INT", "TERM", "HUP", "QUIT", "USR1", "USR2"])
def test_signals_are_forwarded(world, name):
    number = getattr(signal, f"SIG{name}")
    game = host(world, "--", "sh", "-c", f"trap 'echo caught; exit 7' {name}; echo set; read x",
                stdout=subprocess.PIPE, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    assert game.stdout.readline() == "set\n"
    game.send_signal(number)
    assert (game.stdout.read(), game.wait()) == ("caught\n", 7)


def test_dying_of_a_forwarded_signal_is_no_crash(world):
    game = host(world, "--", "sleep", "600")
    game.terminate()
    assert game.wait() == 128 + signal.SIGTERM and "exited" in world.msgcon("list").stdout


def test_the_program_is_suspended_and_resumed_with_msgcon(world):
    game = host(world, "--", "sh", "-c", "echo $$; read x", stdout=subprocess.PIPE)
    pid = int(game.stdout.readline())
    game.send_signal(signal.SIGTSTP)
    wait_for(lambda: state_of(pid) == state_of(game.pid) == "T", "both to stop")
    game.send_signal(signal.SIGCONT)
    assert world.msgcon("exec", "go").returncode == 0 and game.wait() == 0


@pytest.mark.parametrize("ending", ["msgcon is killed", "the program exits"])
def test_no_orphan_is_left(world, ending):
    script = "trap '' HUP TERM; sleep 600 & echo $$ $!; read x && exit; wait"
    game = host(world, "--", "sh", "-c", script, stdout=subprocess.PIPE)
    pids = game.stdout.readline().split()
    pids += Path(f"/proc/{game.pid}/task/{game.pid}/children").read_text().split()
    if ending == "msgcon is killed":
        game.kill()
    else:
        world.msgcon("exec", "go")
    wait_for(lambda: all(state_of(pid) == "Z" for pid in pids), "every process to end")
    assert game.wait() == (-signal.SIGKILL if ending == "msgcon is killed" else 0)


def test_the_program_inherits_no_descriptor_and_no_ignored_signal(world):
    script = "ls -1 --color=never /proc/$$/fd; grep SigIgn /proc/$$/status"
    *descriptors, _, ignored = run_shell(world, script).stdout.split()
    assert descriptors == ["0", "1", "2"]
    assert not int(ignored, 16) & 1 << signal.SIGPIPE - 1


def test_a_pipe_is_read_in_the_same_way(world):
    game = world.start("msgcon", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    os.write(game.stdin.fileno(), b"\x1b[31mERROR: one\n")
    wait_for(lambda: [record.level for record in records(world)] == [4], "the line")
    refused = world.msgcon("exec", "-g", "stdin", "hello")
    assert refused.returncode == 1 and "msgcon run" in refused.stderr
    assert game.communicate("last")[0] == "\x1b[31mERROR: one\nlast" and game.returncode == 0
    assert bodies(world)[0] == "ERROR: one" and bodies(world)[-1] == "last"


def test_an_empty_pipe_and_no_terminal_points_to_tail(world):
    result = world.msgcon(input="")
    assert result.returncode == 2 and "msgcon tail" in result.stderr


def test_a_program_in_the_current_folder_is_suggested(world):
    (world.path / "s.sh").touch(0o700)
    result = world.msgcon("run", "s.sh")
    assert result.returncode == 127 and "did you mean ./s.sh?" in result.stderr


def listed(world):
    return [(game["name"], game["pid"])
            for game in map(json.loads, world.msgcon("list", "--json").stdout.splitlines())]


def test_a_game_that_links_libmsg_keeps_its_name_file_and_addresses(world):
    address = f"unix:{world.path}/extra"
    wrapper = world.start("msgcon", "run", "--name", "arena", "--", "engine-stub",
                          env={"LMSG_FILE": "run.log", "LMSG_LISTEN": address})
    for game in (["-g", "arena"], ["-g", address], []):
        assert world.msgcon("exec", "--wait", *game, "echo", "hi").stdout == "hi\n"
    ((name, pid),) = listed(world)
    assert name == "arena" and pid != wrapper.pid
    assert world.msgcon("exec", "quit").returncode == 0 and wrapper.wait() == 0
    (log,) = world.path.glob("run.log*")
    assert f'"pid":{pid}' in log.read_text()


def test_a_game_behind_a_launcher_takes_over(world):
    wrapper = host(world, "--name", "arena", "--", "sh", "-c", "read go; engine-stub; exit 7")
    world.msgcon("exec", "go")
    wait_for(lambda: [pid != wrapper.pid for _, pid in listed(world)] == [True], "one game")
    assert world.msgcon("exec", "-g", "arena", "echo", "hi").stdout == "hi\n"
    assert world.msgcon("exec", "quit").returncode == 0 and wrapper.wait() == 7
