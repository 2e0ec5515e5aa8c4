"""What is kept under the XDG folders, and what becomes of it when people edit it."""
import pytest


def write(world, name, content):
    path = world.path / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def bind(terminal, key, command):
    terminal.press("b", key, "C-u")
    terminal.type(command + "\r")


def test_function_keys_level_filter_and_watches_are_kept(world, attached, console):
    first = attached()
    bind(first, "F5", 'echo "bound; really"')
    first.type("1f!channel:input\rwtime.scale\rq")
    assert first.exit_code() == 0
    assert (world.path / "state/msgcon/games").read_text() == (
        "version 1\ngame engine-stub level debug\ngame engine-stub filter !channel:input\n"
        "game engine-stub watch time.scale\n"
    )
    terminal = console()
    terminal.expect("filter: !channel:input", r" (\d+) of \1 shown", r"time\.scale +1 ")
    terminal.expect("^ The filter is from the last session; Esc clears it$")
    terminal.press("F5")
    terminal.expect("<  bound; really")
    bind(terminal, "F5", "")
    terminal.press("F5")
    terminal.expect("F5 is not bound; b binds")
    terminal.press("Escape")
    terminal.expect(without="last session|filter:|b binds")

    world.game("engine-stub", "--name", "other", "--paused")
    console("-g", "other").expect("running", "INFO", without=r"filter:| (\d+) of \1 shown|watches")


def test_hand_edits_are_understood_and_survive_a_change(world, attached):
    text = b'\xef\xbb\xbf# mine\r\n  bind f2   echo one; echo two\r\nfuture 1\r\nbind F3 "open'
    real = write(world, "dotfiles/settings", text)
    (world.path / "config/msgcon").mkdir(parents=True)
    (world.path / "config/msgcon/settings").symlink_to(real)
    terminal = attached(size=(160, 24))
    terminal.expect("skipping .*settings:4: unclosed quote")
    terminal.press("F2")
    terminal.expect("<  one", "<  two")
    bind(terminal, "F4", "pause")
    terminal.expect("F4 runs pause")
    assert real.read_bytes() == b"version 1\n" + text[3:] + b"\nbind F4 pause\n"
    assert [path.name for path in real.parent.iterdir()] == ["settings"]


@pytest.mark.parametrize(
    "content, cause", [(b"version 2\nbind F2 x\n", "a later msgcon"), ("bind".encode("utf-16"), "UTF-16")]
)
def test_a_file_that_cannot_be_understood_is_left_alone(world, attached, content, cause):
    path = write(world, "config/msgcon/settings", content)
    terminal = attached(size=(160, 24))
    terminal.expect(f"not using .*settings: .*{cause}")
    bind(terminal, "F2", "echo for now")
    terminal.press("F2")
    terminal.expect("<  for now")
    assert path.read_bytes() == content


@pytest.mark.parametrize("start, ending", [("\ufeff", "\r\n"), ("", "\r")])
def test_any_line_ending_reads_like_a_clean_file(world, attached, start, ending):
    for name, lines in {
        "config/msgcon/settings": ["bind F2 echo bound # why", "", "spool 64"],
        "state/msgcon/games": ["game engine-stub filter a or b # why", "version 1"],
        "state/msgcon/history": ['command "echo older"', "command pause"],
    }.items():
        write(world, name, (start + ending.join(lines)).encode())
    terminal = attached(size=(160, 24))
    terminal.expect("filter: a or b  ")
    terminal.press("F2", ":", "Up", "Up")
    terminal.expect(">  echo bound$", "<  bound$", "^ : echo older")


@pytest.mark.parametrize(
    "name, line, warning",
    [
        ("config/msgcon/settings", "bind F13 pause", "settings:2: not a setting.*F13"),
        ("config/msgcon/settings", "bind\u00a0F2 pause", "settings:2: a no-break space"),
        ("state/msgcon/history", "version 2.0", "history: its version is not a whole number"),
        ("state/msgcon/games", "game engine-stub level loud", '"loud" is no level'),
    ],
)
def test_a_line_that_is_not_used_is_reported(world, attached, name, line, warning):
    write(world, name, f"version 1\n{line}\n".encode())
    attached(size=(200, 24)).expect(warning)


def test_two_consoles_share_one_bounded_history(world, attached, console):
    old = "".join(f"command old{n}\n" for n in range(1000))
    path = write(world, "state/msgcon/history", f"version 1\n{old}".encode())
    first, second = attached(), console()
    second.expect("running")
    for terminal, word in ((first, "a"), (second, "b"), (first, "c")):
        terminal.type(f":echo {word}\r\007")
        terminal.expect(f"<  {word}$")
    lines = path.read_text().splitlines()
    assert lines[:2] == ["version 1", "command old3"]
    assert lines[1:][997:] == [f'command "echo {word}"' for word in "abc"]
    assert path.stat().st_mode & 0o077 == 0
