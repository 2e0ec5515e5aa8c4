"""The variables pane, watches, and levels at the source."""
from logs import expect_prompt, record, row_of, styled


def value_of(world, name):
    return world.msgcon("exec", "get", name).stdout.strip()


def test_variables_are_searched_edited_toggled_and_reset(world, attached):
    terminal = attached()
    terminal.press("v")
    terminal.expect(r"^   ai\.enabled +true", r"^   physics\.gravity +-9\.8")
    terminal.press("Space")
    terminal.expect(r"^ \* ai\.enabled +false")
    terminal.type("/gravity\r\r")
    expect_prompt(terminal, ": set physics.gravity -9.8")
    assert styled(terminal, lambda style: style.background is not None)[-1] == "-9.8"
    terminal.type("-3\r")
    terminal.expect(r"^ \* physics\.gravity +-3 ", r"default -9\.8", without=r"ai\.enabled +false")
    assert (value_of(world, "physics.gravity"), value_of(world, "ai.enabled")) == ("-3", "false")
    terminal.press("Enter", "Left", "1", "Enter")
    terminal.expect(r"^ \* physics\.gravity +-13 ")
    terminal.press("Enter", "BSpace", "5", "Enter")
    terminal.expect(r"^ \* physics\.gravity +-15 ")
    terminal.press("r")
    terminal.expect(r"^   physics\.gravity +-9\.8")
    terminal.press("/", "C-u", "*", "Enter")
    terminal.expect(r"^ \* ai\.enabled", without=r"^   physics\.gravity")


def test_a_watched_variable_follows_the_game_and_leaves_no_records(world, attached):
    terminal = attached()
    terminal.press("v")
    terminal.expect(r"physics\.gravity")
    terminal.type("/gravity\rwv")
    terminal.expect(r"physics\.gravity +-9\.8 ▄")
    world.msgcon("exec", "set", "physics.gravity", "5")
    terminal.expect(r"physics\.gravity +5 ▁+█+ +min -9\.8 +mean \S+ +max 5$")
    assert world.msgcon("dump", "--count", "type:Command").stdout.strip() == "1"


def test_a_plot_and_a_field_are_watched_live(attached):
    terminal = attached()
    terminal.type(":resume\r\007wframe.ms\rwDamage.amount\r")
    terminal.expect(r"frame\.ms +[\d.e-]+ [▁-█]+ +min")
    terminal.type(":pause; send Damage 999 10; send Damage 999 1000\r")
    terminal.expect(r"Damage\.amount +1000 [▁-█]+ +min .* max 1000$")


def test_a_watch_starts_with_the_stored_samples_and_has_a_chart(opened):
    lines = [record(n, f"at={n},{-n} hit=true", 0, "c", "Move", ms=1000 * n) for n in range(1, 9)]
    terminal = opened(lines)
    terminal.press("w")
    terminal.expect(r"Move\.at\[0\]", r"Move\.at\[1\]", r"Move\.hit")
    terminal.type("Move.at[0]\rwMove.at[1]\r")
    terminal.expect(r"at\[0\] +8 ▁▂▃▄▅▆▇█ +min 1 +mean 4\.5 +max 8$", r"at\[1\] +-8 █▇▆▅▄▃▂▁ ")
    terminal.press("W", "Up")
    terminal.expect(r"─ Move\.at\[0\] ", "^ +8 ┤ {7}█$", "^ +1 ┤▁█{7}$", r"8 samples over 7\.0 s")
    terminal.press("d")
    terminal.expect(r"─ Move\.at\[1\] ", without=r"at\[0\]")


def test_a_channels_level_is_changed_at_the_source(world, attached):
    terminal = attached()
    world.msgcon("exec", "flood", "1")
    terminal.press("c")
    terminal.expect(r"\] flood")
    terminal.mouse(0, 2, row_of(terminal, r"\] flood"))
    terminal.type(" Lwarn\r")
    terminal.expect(r"\[x\] flood +warn\+")
    world.msgcon("exec", "flood 2; echo end")
    terminal.expect("echo end", without="line 2")
