"""Log lines for the console to open, and ways to read its screen."""
import re

SELECTED = 238  # the selected row's background


def record(seq, body, level=2, channel="game", type="Log", *, ms=None, frame=None, **columns):
    """By default a record comes 10 ms and one frame after the one before."""
    ms = 10 * seq if ms is None else ms
    time = f"2027-01-02T09:{ms // 60000:02}:{ms // 1000 % 60:02}.{ms % 1000:03}000Z"
    thread, source = columns.get("thread", "main"), columns.get("source", "game.c:1")
    cells = (time, seq, seq if frame is None else frame, thread, level, channel, type, source, body)
    return "\t".join(map(str, cells)) + "\n"


def numbered(count):
    return [record(n, f"line {n}") for n in range(1, count + 1)]


def row_of(terminal, pattern):
    """Waits for a row that matches, and returns its number."""
    rows = terminal.expect(pattern).split("\n")
    return next(y for y, row in enumerate(rows) if re.search(pattern, row))


def styled(terminal, wanted):
    """For each row that has any, the characters whose style is wanted."""
    rows = ("".join(text for text, style in row if wanted(style)) for row in terminal.cells())
    return [row.strip() for row in rows if row.strip()]


def expect_selected(terminal, pattern):
    def look():
        rows = terminal.cells()[:-2]
        chosen = (row for row in rows if any(style.background == SELECTED for _, style in row))
        return any(re.search(pattern, "".join(text for text, _ in row).rstrip()) for row in chosen)

    terminal.until(look, f"the selection to match {pattern}")


def expect_prompt(terminal, text):
    """Waits until the bottom row holds this, with the cursor right after it."""

    def look():
        cursor = int(terminal.property("cursor_x"))
        return terminal.rows()[-1].ljust(cursor)[:cursor] == " " + text

    terminal.until(look, f"the prompt {text!r}")
