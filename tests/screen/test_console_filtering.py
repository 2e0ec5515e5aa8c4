"""The level, the channel tree, the filter, searching and jumping."""
from logs import expect_prompt, expect_selected, numbered, record, row_of, styled

NAMES = ["trace", "debug", "info", "warn", "error", "fatal"]
CHANNELS = [
    record(1, "thinking", channel="ai"),
    record(2, "walking", channel="ai.path"),
    record(3, "aiming", channel="aim"),
    record(4, "fighting", channel="combat"),
    record(5, 'target=7 amount=60 cause="lava"', channel="combat", type="Damage"),
]


def test_raising_the_level_hides_lines_and_lowering_it_brings_them_back(opened):
    terminal = opened([record(n + 1, f"a {name} line", n) for n, name in enumerate(NAMES)] * 2)
    terminal.expect("0 trace 2 +1 debug 2 +2 info 2 +3 warn 2 +4 error 2 +5 fatal 2")
    for key, level in (("4", 4), ("+", 5), ("+", 5), ("0", 0), ("-", 0), ("3", 3), ("-", 2)):
        terminal.press(key)
        screen = terminal.expect(f" {12 - 2 * level} of 12 shown")
        assert [name for name in NAMES if f"a {name} line" in screen] == NAMES[level:]
    terminal.mouse(0, terminal.rows()[1].index("debug"), 1)
    terminal.expect("a debug line", without="a trace line")


def test_channels_and_types_are_hidden_or_shown_alone(opened):
    terminal = opened(CHANNELS)
    terminal.press("c")
    terminal.expect(r"\[x\] ai +2", r"\[x\]   path +1", r"\[x\] combat +2", r"\[x\]   Damage +1")
    terminal.press("Space")
    terminal.expect(r"\[ \] ai ", r"\[ \]   path", "aiming", "2 hidden", without="thinking|walking")
    terminal.press("End", "Space")
    terminal.expect(r"\[-\] combat", "fighting", without="target=7")
    terminal.press("o")
    terminal.expect("target=7", "1 of 5 shown", without="fighting|aiming")
    terminal.press("a", "Home", "Left")
    terminal.expect("5 of 5 shown", r"ai\+", without=r"\]   path")
    terminal.mouse(0, 2, row_of(terminal, r"\] aim"))
    terminal.expect(r"\[ \] aim", without="aiming")
    terminal.press("c")
    terminal.expect("1 hidden", without=r"\[x\]")


def test_a_wide_screen_shows_the_tree_unasked(opened):
    opened(CHANNELS, size=(120, 30)).expect(r"\[x\] combat +2 │.*")


def test_the_filter_applies_as_it_is_typed(opened):
    terminal = opened(CHANNELS)
    terminal.type("fing")
    terminal.expect("4 of 5 shown")
    terminal.type(" channel:ai")
    terminal.expect("2 of 5 shown", "walking", without="aiming")
    terminal.type(" or amount>50\r")
    terminal.expect("3 of 5 shown", "filter: ing channel:ai or amount>50", "target=7")


def test_matches_that_the_level_or_the_tree_hides_are_counted(opened):
    hits = [record(n, f"amount={n}", 1, "combat", "Damage") for n in range(6, 20006)]
    terminal = opened(CHANNELS[:4] + [record(5, "amount=0", 0, "combat", "Damage")] + hits)
    terminal.type("famount>15005")
    terminal.expect("^ 5,000 matching lines are below the level; Enter 1 shows them$")
    terminal.type("\025type:Damage or king\r")
    terminal.expect("^ 20,001 matching lines are below the level; 0 shows them$", "thinking")
    terminal.type("c v")
    terminal.expect("^ 2 matching lines are in hidden channels; c a shows all channels$", "20,001 m")
    terminal.type("ca0")
    terminal.expect("20,003 of 20,005 shown", without="matching")


def test_a_filter_that_matches_nothing_says_so_beside_notes_and_replies(attached):
    terminal = attached()
    terminal.type("fabsent\r")
    terminal.expect("── .*is running", "^ No line matches the filter", r" 0 of \d+ shown")
    terminal.type(":echo hello\r")
    terminal.expect("<  hello", "^ No line matches the filter")
    terminal.type("echo absent\r")
    terminal.expect("<  absent", without="No line matches|No match")


def test_a_bad_filter_says_why_and_escape_restores_the_old_one(opened):
    terminal = opened(CHANNELS)
    terminal.type("fking\rf (")
    terminal.press("Enter")
    expect_prompt(terminal, "filter: king (")
    terminal.expect("2 of 5 shown", without="^ filter: king  ")
    terminal.press("C-u")
    terminal.expect("5 of 5 shown")
    terminal.press("Escape")
    terminal.expect("2 of 5 shown", "filter: king")


def test_filter_terms_complete(opened):
    terminal = opened(CHANNELS)
    terminal.type("f!ch\tco\t")
    expect_prompt(terminal, "filter: !channel:combat ")
    terminal.expect("3 of 5 shown")


def test_the_selected_line_stays_in_place_when_the_filter_changes(opened):
    terminal = opened(numbered(20000))
    terminal.type("f/000$/\r")
    terminal.expect("20 of 20,000 shown")
    terminal.press(*["Up"] * 8)
    expect_selected(terminal, "line 13000$")
    place = row_of(terminal, "line 13000$")
    terminal.press("Escape")
    terminal.expect("line 12999$", "line 13001$")
    assert row_of(terminal, "line 13000$") == place
    terminal.type("f777")
    terminal.expect(without="line 13000$")
    terminal.press("Escape")
    expect_selected(terminal, "line 13000$")
    assert row_of(terminal, "line 13000$") == place


def test_search_marks_its_matches_and_steps_through_them(opened):
    terminal = opened([record(n, f"a Needle {n}" if n % 3000 == 0 else f"hay {n}") for n in range(1, 10000)])
    terminal.type("/a needle\r")
    expect_selected(terminal, "Needle 9000$")
    assert styled(terminal, lambda style: style.background == 221) == ["a Needle"]
    for key, line in (("N", 6000), ("N", 3000), ("n", 6000), ("n", 9000), ("n", 3000)):
        terminal.press(key)
        expect_selected(terminal, f"Needle {line}$")
    terminal.expect("went on from the top")
    terminal.type("//y 77\\d7$/\r")
    expect_selected(terminal, "hay 7707$")
    terminal.type("/absent\r")
    terminal.expect("no shown line has that")


def test_it_jumps_to_warnings_and_to_a_frame(opened):
    levels = {100: 3, 5000: 4}
    terminal = opened([record(n, f"line {n}", levels.get(n, 2), frame=n // 2) for n in range(1, 9000)])
    for keys, line in (("E", 5000), ("E", 100), ("e", 5000), ("@1234\r", 2468)):
        terminal.type(keys)
        expect_selected(terminal, f"line {line}$")
    terminal.type("@x\r")
    terminal.expect("a frame is a whole number")
