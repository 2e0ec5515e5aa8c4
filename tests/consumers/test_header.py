"""<lmsg.h> beside other headers, and with its log calls compiled out."""
import re

import pytest
from building import COMPILERS, CONSUMERS, WARNINGS, run, symbols
from harness import SOURCE

INCLUDE = SOURCE / "libmsg" / "include"
FUSSY = (*WARNINGS, "-Wconversion", "-Wshadow", "-Wundef", "-Wdouble-promotion", f"-I{INCLUDE}")


def compile_in_both_orders(compiler, headers):
    others = "".join(f"#include <{header}>\n" for header in headers)
    game = (CONSUMERS / "game.c").read_text()
    for text in (others + game, "#include <lmsg.h>\n" + others + game):
        assert run(*compiler, *FUSSY, "-fsyntax-only", "-", input=text) == ""


@pytest.mark.parametrize("compiler", COMPILERS)
def test_beside_posix_headers(compiler):
    name, *options = COMPILERS[compiler]
    headers = ("sys/socket.h", "sys/msg.h")
    compile_in_both_orders((name, "-xc", *options, "-D_XOPEN_SOURCE=700"), headers)


@pytest.mark.parametrize("compiler", ["gcc-c11", "g++-c++17"])
def test_beside_windows_h(compiler):
    name, *options = COMPILERS[compiler]
    compile_in_both_orders((f"x86_64-w64-mingw32-{name}", "-xc", *options), ["windows.h"])


def test_it_exposes_only_its_own_names():
    text = "".join(path.read_text() for path in INCLUDE.iterdir())
    assert {name[:5] for name in re.findall(r"^#define (\w+)", text, re.M)} == {"LMSG_"}
    included = run("gcc", "-M", f"-I{INCLUDE}", CONSUMERS / "game.c")
    assert not re.search(r"/uv\.h|cJSON|pthread\.h", included)


def compile_calls(tmp_path, compiler, *options):
    """Returns the object file, and the levels whose strings are in it."""
    path = tmp_path / "calls.o"
    assert run(*COMPILERS[compiler], *FUSSY, *options, "-c", CONSUMERS / "calls.c", "-o", path) == ""
    return path, set(re.findall(rb"at-([a-z]+)", path.read_bytes()))


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_minimum_level_drops_the_calls_below_it(tmp_path, compiler):
    assert len(compile_calls(tmp_path, compiler)[1]) == 7
    path, levels = compile_calls(tmp_path, compiler, "-DLMSG_MIN_LEVEL=LMSG_LEVEL_WARN")
    assert levels == {b"warn", b"error", b"fatal"}
    assert b"secret" not in path.read_bytes() and b"costly" not in path.read_bytes()


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_disable_leaves_no_code_string_or_warning(tmp_path, compiler, optimisation):
    path, levels = compile_calls(tmp_path, compiler, "-DLMSG_DISABLE", optimisation)
    assert levels == set() and symbols(path, "-u") == set()
    assert b"lmsg" not in path.read_bytes() and b"kept" not in path.read_bytes()
