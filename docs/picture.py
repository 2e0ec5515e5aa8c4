"""Makes docs/console.png: drives the real console on engine-stub in tmux, and draws its cells."""
import sys
import time
import unicodedata
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

TESTS: Path = Path(__file__).resolve().parents[1] / "tests"
sys.path[:0] = [str(TESTS / "support"), str(TESTS / "bench")]

from measure import ENGINE_STUB, MSGCON, running, scratch  # noqa: E402
from terminal import Style, Terminal  # noqa: E402

Colour = tuple[int, int, int]

FONT_SIZE: int = 20
CELL: tuple[int, int] = (12, 25)
MARGIN: int = 12
DARK: tuple[Colour, Colour] = ((220, 223, 228), (22, 24, 29))


def colour_of(number: int) -> Colour:
    """The xterm palette."""
    if number < 16:
        return (205 * (number & 1), 205 * (number >> 1 & 1), 205 * (number >> 2 & 1))
    if number >= 232:
        grey = 8 + 10 * (number - 232)
        return (grey, grey, grey)
    steps = (0, 95, 135, 175, 215, 255)
    number -= 16
    return (steps[number // 36], steps[number // 6 % 6], steps[number % 6])


def colours_of(style: Style, theme: tuple[Colour, Colour]) -> tuple[Colour, Colour]:
    ink = theme[0] if style.foreground is None else colour_of(style.foreground)
    paper = theme[1] if style.background is None else colour_of(style.background)
    ink = (128, 128, 128) if style.dim else ink
    return (paper, ink) if style.reverse else (ink, paper)


def render(terminal: Terminal, theme: tuple[Colour, Colour] = DARK) -> Image.Image:
    rows = terminal.cells()
    width, height = CELL
    columns = int(terminal.property("pane_width"))
    size = (columns * width + 2 * MARGIN, len(rows) * height + 2 * MARGIN)
    image = Image.new("RGB", size, theme[1])
    draw = ImageDraw.Draw(image)
    fonts = [ImageFont.truetype(f"DejaVuSansMono{name}.ttf", FONT_SIZE) for name in ("", "-Bold")]
    for row, cells in enumerate(rows):
        x, y = MARGIN, MARGIN + row * height
        for character, style in cells:
            ink, paper = colours_of(style, theme)
            right = x + width * (2 if unicodedata.east_asian_width(character) in "WF" else 1)
            draw.rectangle((x, y, right - 1, y + height - 1), paper)
            if "▁" <= character <= "█":  # terminals draw these to fill the cell
                top = y + height - height * (ord(character) - ord("▁") + 1) // 8
                draw.rectangle((x, top, right - 1, y + height - 1), ink)
            else:
                draw.text((x, y), character, ink, fonts[style.bold])
            x = right
    return image


def act(terminal: Terminal) -> None:
    """The pauses let the game produce something to look at."""
    terminal.expect("running")
    terminal.type("1wframe.ms\rwentities\r:")
    for prefab in ("walker", "turret", "walker", "crate", "walker") * 2:
        time.sleep(1)
        terminal.type(f"spawn {prefab}\r")
    for command in ("send Damage target=3 amount=5", "spawn turet", "spawn turret 30 8"):
        time.sleep(0.3)
        terminal.type(command + "\r")
    time.sleep(0.5)
    terminal.type("set physics.gr")
    terminal.expect(r"now -9\.8")


def main() -> None:
    with scratch() as place, running([ENGINE_STUB, "--seed", "1"], place.env):
        terminal = Terminal([MSGCON], place.env, place.path, (120, 30))
        try:
            act(terminal)
            render(terminal).save(Path(__file__).with_name("console.png"), optimize=True)
        finally:
            terminal.close()


if __name__ == "__main__":
    main()
