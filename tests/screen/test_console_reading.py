"""Moving through a log, and how its lines are shown."""
import json
import subprocess

import pytest
from harness import wait_for
from logs import expect_selected, numbered, record, row_of


def test_it_opens_on_the_end_at_level_info(opened):
    terminal = opened([*numbered(100), record(101, "detail", level=1)])
    terminal.expect(r"^ 09:00:01\.000 INFO  game  line 100$", "100 of 101 shown", " follow$")
    terminal.expect(": command +f filter +/ search .* q quit", without="detail$")


def test_arrows_pages_and_vi_keys_move_the_selection(opened):
    terminal = opened(numbered(100))
    moves = [("Up", 100), ("k", 99), ("Up", 98), ("j", 99), ("PPage", 80), ("C-u", 70),
             ("C-b", 51), ("Home", 1), ("Down", 2), ("NPage", 21), ("C-d", 31), ("g", 1)]
    for key, line in moves:
        terminal.press(key)
        expect_selected(terminal, f"line {line}$")
    terminal.expect("End follows")
    for key in ("End", "G", "F"):
        terminal.press("Home", key)
        terminal.expect("line 100$", " follow$")


def test_the_wheel_scrolls_and_a_click_selects(opened):
    terminal = opened(numbered(100))
    terminal.mouse(64, 30, 10)
    terminal.expect("line 97$", "End follows", without="line 98$")
    terminal.mouse(0, 30, row_of(terminal, "line 90$"))
    expect_selected(terminal, "line 90$")
    terminal.mouse(0, 30, row_of(terminal, "line 90$"))
    terminal.expect("seq +90")
    terminal.press("Escape")
    terminal.expect(without="seq +90")
    for _ in range(2):
        terminal.mouse(65, 30, 5)
    terminal.expect("line 100$", " follow$")
    terminal.press("m")
    terminal.until(lambda: terminal.property("mouse_any_flag") == "0")


def test_long_lines_scroll_sideways_or_wrap(opened):
    terminal = opened([record(1, "start " + "word " * 14 + "finish"), record(2, r"one\ntwo")])
    terminal.expect("start word .*…$", r"one\\ntwo", without="finish")
    terminal.press("Right", "l")
    terminal.expect("09:00:00.010 INFO .* finish$", without="start")
    terminal.press("Left", "h")
    terminal.expect("start")
    terminal.press("r")
    terminal.expect(r"start word.*\n {26}word.* finish$", r"one\n {26}two$")


def test_time_is_the_clock_since_the_start_or_a_delta(opened):
    terminal = opened([record(1, "a", ms=1000), record(2, "b", ms=3500), record(3, "c", ms=3750)])
    terminal.expect(r"09:00:03\.750 INFO")
    terminal.press("t")
    terminal.expect(r" 0\.000 INFO .*a$", r" 2\.750 INFO .*c$", "time since start")
    terminal.press("t")
    terminal.expect(r"\+2\.500000 INFO .*b$", r"\+0\.250000 INFO .*c$")


def test_frame_and_thread_columns_come_on_demand(opened):
    terminal = opened([record(1, "text", frame=4711, thread="loader")])
    terminal.expect("text", without="4711|loader")
    terminal.press("#", "T")
    terminal.expect("4711 loader +INFO")


def test_repeats_fold_even_across_hidden_lines(opened):
    lines = [record(n, "noise", level=0) if n % 2 else record(n, "stuck") for n in range(1, 10001)]
    terminal = opened([*lines, record(10001, "free")])
    assert terminal.expect(r"stuck +×5,000$", "free$").count("stuck") == 1
    terminal.press("z")
    assert terminal.expect("unfolded", without="×").count("stuck") == 19


def test_no_filter_or_level_hides_a_gap_or_dropped_calls(opened):
    gap = {"jsonrpc": "2.0", "method": "gap", "params": {"from": 2, "to": 1235, "count": 1234}}
    dropped = record(1237, "count=9", 3, "lmsg", "Dropped")
    terminal = opened([record(1, "first"), json.dumps(gap) + "\n", record(1236, "second"), dropped])
    terminal.type("5fnothing\r")
    terminal.expect("1,234 lines lost", "Dropped count=9", without="first|second")


def test_a_damaged_or_cut_file_says_so(opened):
    terminal = opened([record(1, "whole"), "junk\n", record(2, "also whole"), "2027-01-02T09"])
    terminal.expect("also whole", r"skipped \d damaged line")


def test_a_text_log_opens_too(opened):
    terminal = opened(["\ufeffloading\r\n", "WARNING: no sound\r\n", "no final newline"])
    terminal.expect("INFO .* loading$", "WARN .*no sound$", "no final newline$")


def test_files_merge_by_time_with_a_game_column(world, console):
    for name, first in (("server", 1), ("client", 2)):
        lines = [record(n, f"event {n}") for n in range(first, 20001, 2)]
        (world.path / f"{name}.log").write_text("".join(lines))
    terminal = console("open", "server.log", "client.log")
    terminal.expect(r"client INFO .* 19998\n.*server INFO .* 19999\n.*client INFO .* 20000$")
    terminal.press("Home")
    terminal.expect(r"server INFO .* 1\n.*client INFO .* 2\n.*server INFO .* 3$")
    terminal.type("fgame:client\r")
    terminal.expect("10,000 of 20,000 shown", without="server INFO")


def test_past_the_spool_limit_the_oldest_lines_go_and_it_says_so(world, opened):
    (world.path / "config/msgcon").mkdir(parents=True)
    (world.path / "config/msgcon/settings").write_text("spool 1\n")
    terminal = opened(numbered(50000))
    terminal.expect(r"oldest \d+k dropped", "line 50000$")
    terminal.press("Home")
    expect_selected(terminal, r"line 3\d{4}$")
    assert not list((world.path / "cache/msgcon").iterdir())


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\n"), ("", "\r\n")])
def test_a_large_file_outlives_being_overwritten(world, opened, start, line_end):
    lines = [record(n, f"line {n}", ms=n).replace("\n", line_end) for n in range(1, 150_001)]
    terminal = opened([start, *lines])
    terminal.expect("150,000 lines", "line 150000$")
    path = world.path / "test.log"
    listing = ["ls", "-l", f"/proc/{terminal.pid()}/fd"]
    wait_for(lambda: b"test.log" not in subprocess.run(listing, capture_output=True).stdout)
    path.write_text("")
    terminal.type("f/line \\d*0000$/\r")
    terminal.expect("15 of 150,000 shown", "line 10000$", "line 80000$", without="dropped")
