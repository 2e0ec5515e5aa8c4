"""Runs a program in a tmux server of its own, types at it and reads its screen."""
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

PATIENCE: float = 60  # seconds: only a failing test waits this long
CONFIGURATION: str = """
set -g status off
set -g default-terminal tmux-256color
set -g default-shell /bin/sh
set -s escape-time 0
set -s set-clipboard on
"""

# Records the program's pid and exit code, and the terminal's modes on either side of it.
WRAPPER: str = """
stty -g >"$0/before"
sh -c 'echo $$ >"$0/pid"; exec "$@"' "$0" "$@"
status=$?
stty -g >"$0/after"
echo $status >"$0/status"
read -r _
"""

Result = TypeVar("Result")


@dataclass(frozen=True)
class Style:
    """A colour is one of the terminal's 256, or None for its own."""

    foreground: int | None = None
    background: int | None = None
    bold: bool = False
    dim: bool = False
    reverse: bool = False


def _apply(style: Style, codes: list[int]) -> Style:
    while codes:
        code = codes.pop(0)
        side = "foreground" if code // 10 == 3 else "background"
        if code == 0:
            style = Style()
        elif code in (1, 2, 7):
            style = replace(style, **{{1: "bold", 2: "dim", 7: "reverse"}[code]: True})
        elif code in (38, 48):
            style, codes = replace(style, **{side: codes[1]}), codes[2:]
        elif 30 <= code <= 49:
            style = replace(style, **{side: None if code % 10 == 9 else code % 10})
    return style


class Terminal:
    def __init__(
        self,
        command: Sequence[str],
        env: Mapping[str, str],
        folder: Path,
        size: tuple[int, int] = (80, 24),
    ) -> None:
        self.place: Path = Path(tempfile.mkdtemp(prefix="tmux-", dir=folder))
        self.env: dict[str, str] = {"LANG": "C.UTF-8", "TZ": "UTC"}
        unwanted = ("LANG", "LC_", "TZ", "TMUX", "NO_COLOR", "EDITOR", "VISUAL", "LINES", "COLUMNS")
        self.env.update({key: value for key, value in env.items() if not key.startswith(unwanted)})
        (self.place / "conf").write_text(CONFIGURATION)
        self.tmux(
            *("-f", str(self.place / "conf"), "new-session", "-d", "-c", str(folder)),
            *("-x", str(size[0]), "-y", str(size[1]), "sh", "-c", WRAPPER, str(self.place)),
            *command,
        )

    def tmux(self, *arguments: str, text: str | None = None) -> str:
        command = ["tmux", "-u", "-S", str(self.place / "socket"), *arguments]
        done = subprocess.run(
            command, env=self.env, input=text, capture_output=True, encoding="utf-8", check=True
        )
        return done.stdout

    def close(self) -> None:
        """Ends the program by hanging up on it, and waits until it has gone."""
        process = Path(f"/proc/{self.pid()}/stat")
        self.tmux("kill-server")
        deadline = time.monotonic() + PATIENCE
        try:
            while ") Z " not in process.read_text():
                assert time.monotonic() < deadline, "the program outlived its terminal"
                time.sleep(0.005)
        except OSError:
            pass

    def press(self, *keys: str) -> None:
        """Keys by tmux's names: "q", "Enter", "C-r", "M-b", "NPage"."""
        self.tmux("send-keys", "--", *keys)

    def type(self, text: str) -> None:
        self.tmux("send-keys", "-H", *(f"{byte:02x}" for byte in text.encode()))

    def paste(self, text: str) -> None:
        self.tmux("load-buffer", "-", text=text)
        self.tmux("paste-buffer", "-p", "-d")

    def mouse(self, button: int, x: int, y: int) -> None:
        """Button 0 is the left one; 64 and 65 are the wheel, up and down."""
        where = chr(33 + x) + chr(33 + y)
        if self.property("mouse_sgr_flag") == "1":
            press, release = (f"\033[<{button};{x + 1};{y + 1}{end}" for end in "Mm")
        else:
            press, release = f"\033[M{chr(32 + button)}{where}", f"\033[M#{where}"
        self.type(press + (release if button == 0 else ""))

    def resize(self, width: int, height: int) -> None:
        self.tmux("resize-window", "-x", str(width), "-y", str(height))

    def property(self, name: str) -> str:
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def text(self) -> str:
        return self.tmux("capture-pane", "-p")

    def rows(self) -> list[str]:
        return self.text().split("\n")[:-1]

    def cells(self) -> list[list[tuple[str, Style]]]:
        """Each row's characters, with their styles."""
        style = Style()
        rows: list[list[tuple[str, Style]]] = []
        for line in self.tmux("capture-pane", "-p", "-e", "-N").split("\n")[:-1]:
            rows.append([])
            for codes, character in re.findall(r"\033\[([0-9;]*)m|([^\016\017])", line):
                if character:
                    rows[-1].append((character, style))
                else:
                    style = _apply(style, [int(code or 0) for code in codes.split(";")])
        return rows

    def until(self, condition: Callable[[], Result | None], what: str = "a condition") -> Result:
        """Returns the condition's first true value."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"timed out waiting for {what} on:\n{self.text()}"
            time.sleep(0.01)
        return value

    def expect(self, *patterns: str, without: str | None = None) -> str:
        """Waits until one screen matches all the patterns, and not `without`. Returns it."""

        def look() -> str | None:
            screen = self.text()
            fits = all(re.search(pattern, screen, re.MULTILINE) for pattern in patterns)
            spoilt = without is not None and re.search(without, screen, re.MULTILINE)
            return screen if fits and not spoilt else None

        return self.until(look, f"{patterns} without {without!r}")

    def _note(self, name: str) -> str:
        path = self.place / name
        return self.until(lambda: path.read_text().strip() if path.exists() else None, name)

    def pid(self) -> int:
        return int(self._note("pid"))

    def exit_code(self) -> int:
        return int(self._note("status"))

    def is_restored(self) -> bool:
        """Whether the program, which has ended, left the terminal as it found it."""
        self.exit_code()
        flags = [self.property(name) for name in ("alternate_on", "mouse_any_flag", "cursor_flag")]
        return self._note("before") == self._note("after") and flags == ["0", "0", "1"]
