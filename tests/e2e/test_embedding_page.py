"""The examples in docs/embedding.md compile without warnings and print what the page says."""
import re
import subprocess

import pytest
from building import COMPILERS, WARNINGS
from harness import BUILD, SANITIZER, SOURCE

PAGE = (SOURCE / "docs/embedding.md").read_text()
EXAMPLES = re.findall(r"```(c|cpp)\n(.*?)```\n(?:\n```text\n(.*?)```)?", PAGE, re.DOTALL)
DIALECTS = {"c": ["gcc", "gcc-c11"], "cpp": ["g++", "g++-c++17"]}
SANITIZERS = {"": [], "address": ["-fsanitize=address,undefined"], "thread": ["-fsanitize=thread"]}


def build(world, compiler, source, *options):
    name, *dialect = COMPILERS[compiler]
    library = BUILD / "libmsg"
    subprocess.run(
        [name, "-xc", *dialect, "-", *WARNINGS, *options,
         *SANITIZERS[SANITIZER], f"-I{SOURCE}/libmsg/include", f"-L{library}", "-lmsg",
         f"-Wl,-rpath,{library}", "-o", world.path / "example"],
        input=source, text=True, check=True,
    )
    return world.path / "example"


@pytest.mark.parametrize("language, source, output", EXAMPLES, ids=range(len(EXAMPLES)))
def test_example(world, language, source, output):
    for compiler in DIALECTS[language]:
        example = build(world, compiler, source)
        assert subprocess.check_output([example], env=world.env, text=True) == output


def test_disabling_compiles_out_logs_and_plots(world):
    language, source, _ = EXAMPLES[0]
    assert "LMSG_PLOT" in source
    for compiler in DIALECTS[language]:
        program = build(world, compiler, source, "-DLMSG_DISABLE").read_bytes()
        traces = (b"stuck", b"agents", b"lmsg_log_", b"lmsg_plot_")
        assert [text for text in traces if text in program] == []


def test_the_table_of_built_in_commands_is_the_games(world):
    client = world.connect(world.game("controlled_cpp"))
    usages = {command["usage"] for command in client.call("describe")["result"]["commands"]}
    table = PAGE.split("### Built-in commands")[1].split("\n## ")[0]
    assert set(re.findall(r"^\| `(.*?)` \|", table, re.MULTILINE)) == usages - {"burn [AMOUNT]"}
