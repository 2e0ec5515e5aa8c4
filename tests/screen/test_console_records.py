"""The detail pane, and what can be done with a record."""
from harness import parse_records
from logs import expect_prompt, numbered, record

DAMAGE = r'target=7 amount=12.5 cause="long \"fall\""'


def fake_editor(world):
    """It shows its arguments, one a line, until Enter is pressed."""
    editor = world.path / "editor"
    editor.write_text('#!/bin/sh\nprintf "<%s>\\n" "$@"\nread -r _\n')
    editor.chmod(0o755)
    return {"EDITOR": f"{editor} --wait"}


def test_details_show_every_column_and_field(opened):
    hit = record(41, DAMAGE, 3, "combat", "Damage", frame=9, thread="worker", source="combat.c:31")
    terminal = opened([record(40, "word " * 200 + "end"), hit])
    terminal.press("Enter")
    terminal.expect(r"time +2027-01-02T09:00:00\.410000Z", "seq +41", "frame +9", "thread +worker")
    terminal.expect("level +warn", "channel +combat", "source +combat.c:31", "─ Damage ─")
    terminal.expect("target +7$", r"amount +12\.5$", 'cause +long "fall"$')
    terminal.press("Up")
    terminal.expect("seq +40", "J K scroll", without="end$")
    terminal.type("J" * 9)
    terminal.expect("word end$")


def test_the_source_opens_in_the_editor_and_the_console_comes_back(world, opened):
    (world.path / "src/ai").mkdir(parents=True)
    (world.path / "src/ai/agent.c").touch()
    terminal = opened([record(1, "stuck", source="agent.c:88")], env=fake_editor(world))
    terminal.press("o")
    terminal.expect(r"<--wait>\n<\+88>\n<\./src/ai/agent\.c>")
    terminal.press("Enter")
    terminal.expect("stuck", r"\? help")
    terminal.press("q")
    assert terminal.is_restored()


def test_a_source_path_never_reaches_a_shell_or_becomes_an_option(world, opened):
    name = "-c $(touch pwned); `touch pwned`.c"
    (world.path / name).touch()
    terminal = opened([record(1, "text", source=f"{name}:3")], env=fake_editor(world))
    terminal.press("o")
    assert f"<./{name}>" in terminal.expect(r"<\+3>", "pwned")
    assert not (world.path / "pwned").exists()


def test_a_missing_source_or_editor_is_explained(world, opened):
    (world.path / "here.c").touch()
    lines = [record(1, "a", source="here.c:1"), record(2, "b", source="absent.c:1")]
    terminal = opened(lines, env={"EDITOR": "no-such-editor"})
    terminal.press("o")
    terminal.expect("no absent.c below this folder")
    terminal.press("Home", "o")
    terminal.expect("cannot run no-such-editor")


def test_a_record_is_copied_through_the_terminal(opened):
    terminal = opened([record(1, r"héllo \x1b[31m")])
    terminal.press("y")
    terminal.until(lambda: terminal.tmux("list-buffers"))
    assert terminal.tmux("show-buffer").endswith(r"héllo \x1b[31m")


def test_a_typed_message_goes_to_the_command_line_as_a_send(opened):
    terminal = opened([record(1, DAMAGE, 2, "combat", "Damage")])
    terminal.press("s")
    expect_prompt(terminal, f": send Damage {DAMAGE}")
    terminal.press("Enter")
    terminal.expect("a file takes no commands")


def test_the_filtered_view_is_saved_as_a_log_file(world, opened):
    terminal = opened(numbered(30000))
    terminal.type("f/7$/\rSsevens.log\r")
    terminal.expect("saved 3,000 lines as sevens.log")
    dumped = world.msgcon("dump", "--raw", "--file", "sevens.log")
    assert [each.seq for each in parse_records(dumped.stdout)] == list(range(7, 30000, 10))
    before = (world.path / "test.log").read_bytes()
    terminal.type("Stest.log\r")
    terminal.expect("cannot save test.log: file already exists")
    assert (world.path / "test.log").read_bytes() == before
