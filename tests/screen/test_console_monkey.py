"""Seeded random keys, clicks and sizes, and very large lines."""
import random

import pytest
from logs import expect_prompt, record

# Nothing here quits, suspends, starts an editor or saves a file.
TYPED = [*"012345+-f:/cvwWpbm?FnNeE@t#TrzJKysaLdgGhjkl *!(\"\t\t\r\r\r\007\007\007語\u0301"]
TYPED += [*"\001\002\004\005\006\013\016\020\022\024\025\027\030\031\037\177"]
TYPED += ["\033[15~", "\033[5~", "\033[6~", "\033[Z", "frame.ms", "ai", "help", "set time.scale "]


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_keys_breaks_it(world, console, seed):
    for name in ("one", "two"):
        world.game("engine-stub", "--name", name)
    terminal = console("-g", "one", "-g", "two")
    chance = random.Random(seed)
    for _ in range(25):
        terminal.type("".join(chance.choices(TYPED, k=40)))
        terminal.mouse(chance.choice((0, 0, 64, 65)), chance.randrange(60), chance.randrange(24))
        terminal.resize(chance.randint(1, 140), chance.randint(1, 40))
    terminal.resize(80, 24)
    terminal.type("\007\007:alive")
    terminal.expect(": alive")
    terminal.type("\007" + "\003" * 2)
    assert terminal.exit_code() == 0


def test_the_longest_lines_are_read_searched_and_edited(opened):
    text = "語 \\x01" * 250000 + "needle"
    terminal = opened([record(n, f'n={n} s="{text}"', type="Big") for n in range(1, 4)])
    terminal.type("/needle\r\rJJrs")
    terminal.expect(r'^ : .*needle"', "Big n=3")
    terminal.press("Home")
    expect_prompt(terminal, ": ")
