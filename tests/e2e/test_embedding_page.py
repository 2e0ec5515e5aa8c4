"""The examples in docs/embedding.md compile without warnings and print what the page says."""
import re
import subprocess

import pytest
from harness import BUILD, SANITIZER, SOURCE

PAGE = (SOURCE / "docs/embedding.md").read_text()
EXAMPLES = re.findall(r"```(c|cpp)\n(.*?)```\n(?:\n```text\n(.*?)```)?", PAGE, re.DOTALL)
COMPILERS = {"c": ["cc", "-std=c23", "-xc"], "cpp": ["c++", "-std=c++23", "-xc++"]}
SANITIZERS = {"": [], "address": ["-fsanitize=address,undefined"], "thread": ["-fsanitize=thread"]}


def build(world, language, source, *options):
    library = BUILD / "libmsg"
    subprocess.run(
        [*COMPILERS[language], "-", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *options,
         *SANITIZERS[SANITIZER], f"-I{SOURCE}/libmsg/include", f"-L{library}", "-lmsg",
         f"-Wl,-rpath,{library}", "-o", world.path / "example"],
        input=source, text=True, check=True,
    )
    return world.path / "example"


@pytest.mark.parametrize("language, source, output", EXAMPLES, ids=range(len(EXAMPLES)))
def test_example(world, language, source, output):
    example = build(world, language, source)
    assert subprocess.check_output([example], env=world.env, text=True) == output


def test_disabling_compiles_out_logs_and_plots(world):
    language, source, _ = EXAMPLES[0]
    assert "LMSG_PLOT" in source
    program = build(world, language, source, "-DLMSG_DISABLE").read_bytes()
    assert [text for text in (b"stuck", b"agents", b"lmsg_log_", b"lmsg_plot_") if text in program] == []


def test_the_table_of_built_in_commands_is_the_games(world):
    client = world.connect(world.game("controlled_cpp"))
    usages = {command["usage"] for command in client.call("describe")["result"]["commands"]}
    table = PAGE.split("### Built-in commands")[1].split("\n## ")[0]
    assert set(re.findall(r"^\| `(.*?)` \|", table, re.MULTILINE)) == usages - {"burn [AMOUNT]"}
