"""The README's game and script run as printed, and the manual's links lead somewhere."""
import re
import subprocess

from harness import PATIENCE, SOURCE
from test_embedding_page import build

README = (SOURCE / "README.md").read_text()


def block(heading, language):
    return re.search(rf"```{language}\n(.*?)```", README.split(f"## {heading}")[1], re.DOTALL)[1]


def test_the_script_drives_the_game(world):
    game = subprocess.Popen([build(world, "gcc-c11", block("In your game", "c"))], env=world.env)
    world.processes.append(game)
    script = ["sh", "-ec", block("From a script", "sh")]
    printed = subprocess.check_output(script, env=world.env, text=True, timeout=PATIENCE).splitlines()
    assert printed[0] == "-9.8" and printed[1].endswith("falling at -1.6") and int(printed[-1]) > 0
    assert game.wait(PATIENCE) == 0


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages = sorted((SOURCE / "docs").glob("*.md"))
    assert [page.name for page in pages if f"(docs/{page.name})" not in README] == []
    for page in [SOURCE / "README.md", *pages]:
        for link, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / link if link else page
            assert target.exists(), (page, link)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], page
