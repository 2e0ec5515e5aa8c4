"""The console as a guest in the terminal: sizes, characters, colours, signals and hostile text."""
import os
import re
import signal

import pytest
from harness import SOURCE, program
from logs import expect_prompt, numbered, record, styled

WIDE = "日本語 e\u0301 done"


def test_it_stays_intact_at_any_size_in_every_pane(opened):
    lines = [record(n, f"{WIDE} {n} " * 9, n % 6, f"a.b{n % 9}") for n in range(1, 200)]
    terminal = opened([*lines, record(200, 'name="fps" value=3', 2, "plot", "Plot")])
    terminal.type("wfps\r")
    for keys in ("r\r", "c", "v", "W", "p", "?", "\033fchannel:\t"):
        terminal.type(keys)
        for size in ((1, 1), (7, 3), (23, 9), (300, 2), (41, 70)):
            terminal.resize(*size)
            terminal.press("C-l")
        terminal.expect(r"\A.{34}\? help$")
    terminal.press("C-g")
    terminal.resize(100, 30)
    terminal.expect(r"\A.{93}\? help\n 0 trace", "200 lines", r": command.*\n\Z")


@pytest.mark.parametrize("language", ["C.UTF-8", "C"])
def test_wide_and_combining_characters_keep_the_columns(opened, language):
    lines = [record(1, WIDE), record(2, WIDE), record(3, "x" + "語" * 80)]
    terminal = opened(lines, env={"LANG": language})
    times, more = ("x", "~") if language == "C" else ("×", "…")
    terminal.expect(f"{WIDE} {{38}}{times}2$", f"x語{{26}}{more}$")
    terminal.type(":語e\u0301語")
    terminal.press("Left", "BSpace")
    terminal.expect(": 語語")
    terminal.until(lambda: terminal.property("cursor_x") == "5")


def test_levels_have_colours_unless_no_color_is_set(opened):
    lines = [record(1, "calm"), record(2, "worrying", 3), record(3, "broken", 4)]
    terminal = opened(lines)
    assert any("worrying" in row for row in styled(terminal, lambda style: style.foreground == 172))
    assert any("broken" in row for row in styled(terminal, lambda style: style.foreground == 167))
    plain = opened(lines, env={"NO_COLOR": "1"})
    plain.press("Up")
    plain.until(lambda: any("broken" in row for row in styled(plain, lambda style: style.reverse)))
    assert not styled(plain, lambda style: (style.foreground, style.background) != (None, None))


def luminance(number):
    steps = (0, 95, 135, 175, 215, 255)
    cube = [steps[(number - 16) // 6**power % 6] for power in (2, 1, 0)]
    parts = [8 + 10 * (number - 232)] * 3 if number >= 232 else cube
    return sum(share * (part / 255) ** 2.2 for share, part in zip((0.2126, 0.7152, 0.0722), parts))


def test_every_colour_reads_on_a_light_and_a_dark_background(opened):
    lines = [record(n + 1, 'n=1 s="a" e=b', n % 6, f"c{n}", "Thing") for n in range(24)]
    terminal = opened(lines, size=(120, 30))
    terminal.type("0/Thing\r")
    terminal.expect("search: Thing")
    for style in {style for row in terminal.cells() for text, style in row if text != " "}:
        if style.foreground is None:
            assert style.background is None
            continue
        for behind in (0, 1) if style.background is None else (luminance(style.background),):
            low, high = sorted((luminance(style.foreground), behind))
            assert (high + 0.05) / (low + 0.05) >= 2.8, style


@pytest.mark.parametrize("term", ["vt100", "screen"])
def test_it_works_on_plainer_terminals(opened, term):
    opened(numbered(3), env={"TERM": term}).expect("line 3", "3 of 3 shown")


def test_game_text_never_acts_on_the_terminal(world, opened):
    attack = r"\x1b]2;owned\x07\x1b[2J\rover" + "\u202eback" + r"\xc2\x9b1m\xff"
    raw = "\x1b]2;owned\x07"
    lines = [
        record(1, "kept"),
        record(2, raw, channel=raw, thread=raw, source=raw),
        record(3, f'name="{attack}" value=1', channel="plot", type="Plot"),
        record(4, attack, channel=attack, thread=attack, source=attack),
    ]
    terminal = opened(lines, size=(160, 30))
    terminal.type("T\rcw")
    screen = terminal.expect("kept", "watch:", re.escape(r"\x1b]2;owned\x07\x1b[2J\rover\u202eback"))
    assert "\u202e" not in screen
    assert terminal.property("pane_title") != "owned"


@pytest.mark.parametrize("how", ["q", "C-c", signal.SIGTERM, signal.SIGINT])
def test_the_terminal_is_restored_at_the_end(console, how):
    terminal = console()
    assert terminal.property("alternate_on") == "1"
    if isinstance(how, str):
        terminal.press(how)
    else:
        os.kill(terminal.pid(), how)
    assert terminal.exit_code() == 0
    assert terminal.is_restored()


def test_ctrl_z_gives_the_shell_its_terminal_and_fg_takes_it_back(shell):
    terminal = shell("sh", "-i", env={"PS1": "ready "})
    terminal.expect("ready")
    terminal.type("before=$(stty -g); msgcon\r")
    terminal.expect("Waiting for a game")
    terminal.type(":typed")
    terminal.press("C-z")
    terminal.expect("Stopped", without="Waiting for a game")
    assert terminal.property("mouse_any_flag") == "0"
    terminal.type('[ "$before" = "$(stty -g)" ] && echo same-$?; fg\r')
    terminal.expect("Waiting for a game")
    terminal.type(" on")
    expect_prompt(terminal, ": typed on")
    terminal.press("C-g", "q")
    terminal.expect("same-0")


def test_with_no_terminal_it_points_to_tail(world):
    result = world.msgcon(stdin=None)
    assert (result.returncode, result.stdout) == (2, "")
    assert "msgcon tail" in result.stderr


@pytest.mark.parametrize(
    "arguments, env, cause",
    [
        (["open", "absent.log"], {}, "absent.log"),
        (["open", "wide.log"], {}, "UTF-16"),
        # A newterm that fails leaks inside ncurses.
        ([], {"TERM": "no-such", "LSAN_OPTIONS": "detect_leaks=0"}, "unknown terminal"),
    ],
)
def test_what_cannot_be_opened_is_an_error(world, shell, arguments, env, cause):
    (world.path / "wide.log").write_text("some text\n", encoding="utf-16")
    terminal = shell(program("msgcon"), *arguments, env=env)
    assert terminal.exit_code() == 2
    terminal.expect(cause)
    assert terminal.is_restored()


def test_the_manual_lists_the_keys_that_the_help_screen_does(console):
    terminal = console(size=(100, 120))
    terminal.press("?")
    entries = re.findall(r"^   (\S.{17})(.+)$", terminal.expect("─ keys", "Undo"), re.MULTILINE)
    wanted = ["| " + " ".join(f"`{key}`" for key in keys.split()) + f" | {text} |" for keys, text in entries]
    section = (SOURCE / "docs/console.md").read_text().split("\n## Keys\n")[1].split("\n## ")[0]
    assert [line for line in section.split("\n") if line.startswith("| `")] == wanted


def test_space_pages_the_help_which_promises_nothing_about_the_game(console):
    terminal = console("run", "--", "cat")
    terminal.press("?")
    terminal.expect("Up a line", "Space more")
    terminal.press("Space")
    terminal.expect("q Ctrl-C +Quit the console$", without="Up a line")
