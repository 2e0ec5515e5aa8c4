"""The command line, on a live game."""
from harness import freeze, thaw
from logs import expect_prompt


def test_a_reply_shows_in_the_log_and_the_line_stays_open(attached):
    terminal = attached()
    terminal.type(":echo hi there\r")
    terminal.expect(r">  echo hi there\n.*<  hi there$")
    terminal.type("ecoh x\r")
    terminal.expect(r'<  .*did you mean "echo"\?')
    expect_prompt(terminal, ": ")
    terminal.press("Escape")
    terminal.expect("q quit")


def test_a_reply_shows_whatever_the_level_and_filter_and_after_its_records(attached):
    terminal = attached()
    terminal.type("5fabsent\r:echo visible\r")
    terminal.expect(">  echo visible", "<  visible")
    terminal.press("C-g", "Escape")
    terminal.expect(without="filter: absent")
    terminal.type("2:flood 30000; echo done\r")
    terminal.expect(r"line 30000\n(.*>  .*\n)?.*<  done$")


def test_readline_keys_edit_the_line(attached):
    terminal = attached()
    terminal.type(":two three junk")
    terminal.press("C-w", "BSpace", "C-a")
    terminal.type("echo ")
    terminal.press("M-d", "C-e", "Space", "C-y", "M-b", "C-f", "C-t", "C-_", "C-e")
    expect_prompt(terminal, ": echo  three two")
    terminal.press("C-c")
    expect_prompt(terminal, ": ")


def test_a_long_line_scrolls_with_the_cursor(attached):
    terminal = attached()
    terminal.type(":echo " + "x" * 200 + " end")
    terminal.expect("^ : x+ end", without=": echo")
    terminal.press("Home")
    terminal.expect("^ : echo x+$")


def test_history_is_kept_between_runs_and_searched(attached, console):
    first = attached()
    first.type(':echo "old one"\recho second\recho third\r')
    first.expect("<  third")
    first.press("C-g", "q")
    assert first.exit_code() == 0
    terminal = console()
    terminal.expect("running")
    terminal.type(":draft")
    terminal.press("Up", "Up")
    expect_prompt(terminal, ": echo second")
    terminal.press("Down", "Down")
    expect_prompt(terminal, ": draft")
    terminal.press("C-r", "o", "C-r", "C-r")
    expect_prompt(terminal, 'history o: echo "old one"')
    terminal.press("Enter")
    terminal.expect("<  old one")


def test_commands_arguments_variables_types_and_fields_complete(attached):
    terminal = attached()
    for typed, completed in (
        ("spaw\twalk\t", "spawn walker "),
        ("set physics.gr\t", "set physics.gravity "),
        ("send Dam\tamo\t", "send Damage amount="),
    ):
        terminal.type(":" + typed)
        expect_prompt(terminal, ": " + completed)
        terminal.press("C-g")
    terminal.type(":get time.\t")
    terminal.expect(r"time\.paused +bool", r"time\.scale +float")
    terminal.press("Tab", "Tab")
    expect_prompt(terminal, ": get time.scale")


def test_usage_and_the_current_value_are_hinted(attached):
    terminal = attached()
    terminal.type(":set physics.gr")
    terminal.expect(r": set physics\.gravity +float -50\.\.50, now -9\.8")
    terminal.press("C-u")
    terminal.type("spawn ")
    terminal.expect("spawn PREFAB")


def test_a_multi_line_paste_runs_nothing_until_enter(world, attached):
    terminal = attached()
    terminal.paste("set player.name first\r\nq\necho second\n")
    terminal.expect("echo second.*Enter runs each line")
    assert "first" not in world.msgcon("exec", "get", "player.name").stdout
    terminal.press("Enter")
    terminal.expect('unknown command "q"', "<  second")
    assert "first" in world.msgcon("exec", "get", "player.name").stdout


def test_a_long_command_shows_its_progress(world, attached):
    terminal = attached()
    terminal.type("5:step 1000000000\r")
    terminal.expect(r"running \d+\.\d s step 1000000000  \d+ frames", r"<  \d+ frames")
    world.msgcon("exec", "pause")
    terminal.expect(without=r"running \d+\.\d s")


def test_a_command_waits_for_a_stopped_game(attached):
    terminal = attached()
    freeze(terminal.game)
    terminal.expect(r"\d stopped")
    terminal.type(":echo late\t\r")
    terminal.expect(r"running \d+\.\d s echo late")
    thaw(terminal.game)
    terminal.expect("<  late", f"{terminal.game.pid} running")


def test_a_reply_or_a_value_never_acts_on_the_terminal(attached):
    terminal = attached()
    terminal.type(':set player.name "\\x1b]2;owned\\x07\\r\u202e"; get player.name\r')
    terminal.expect(r"<  .*\\x1b\]2;owned\\x07\\r\\u202e")
    terminal.press("C-g", "v")
    assert "\u202e" not in terminal.expect(r"player\.name +\\x1b\]2;owned")
    assert terminal.property("pane_title") != "owned"


def test_typing_is_undisturbed_by_a_flood(world, attached):
    terminal = attached()
    terminal.type(":echo ")
    typed = ""
    for letter in "abcd":
        flood = world.start("msgcon", "exec", "--timeout", "0", "flood", "50000")
        terminal.type(letter * 9)
        typed += letter * 9
        expect_prompt(terminal, f": echo {typed}")
        assert flood.wait() == 0
    terminal.press("Enter")
    terminal.expect(f"<  {typed}$")
