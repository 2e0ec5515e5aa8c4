"""Each way to take libmsg into a game's build, outside the checkout."""
import re
import shutil
import subprocess

import pytest
from building import COMPILERS, CONSUMERS, WARNINGS, libraries_of, run, symbols
from harness import SOURCE, parse_records

UNWANTED = re.compile(r"(?i)\b(lib)?(ncurses|pcre|lua|cmocka)|warning:")


def play(world, install, program):
    """Runs a game to its end. Returns its output, and its records as the installed msgcon reads."""
    env = {**world.env, "LD_LIBRARY_PATH": str(install.libraries)}
    output = run(program, env=env)
    dumped = run(install.prefix / "bin" / "msgcon", "dump", "--raw", env=world.env)
    return output, [(r.level, r.channel, r.body) for r in parse_records(dumped)]


def check_game(world, install, program):
    output, records = play(world, install, program)
    assert output == "42\n"
    assert (2, "rules", 'points=30 player="red"') in records
    assert (2, "rules", "red has 42 points after 1.5 s") in records
    assert not UNWANTED.search(" ".join(libraries_of(program)))


def check_offline_game(world, program):
    assert run(program, env=world.env) == "42\n"
    assert not world.runtime.exists()
    assert libraries_of(program) <= {"c", "m"}
    assert not {"socket", "bind", "mmap", "mmap64"} & symbols(program, "-u")


def compile_with_pkg_config(world, install, source, *packages, compiler="gcc", static=False, options=()):
    wanted = ("--static",) if static else ()
    flags = run("pkg-config", "--cflags", "--libs", *wanted, "libmsg", *packages, env=install.env)
    flags = flags.replace("-lmsg", "-l:libmsg.a") if static else flags
    run(*COMPILERS[compiler], *WARNINGS, *options, source, *flags.split(), "-o", world.path / "game")
    return world.path / "game"


def project(world, name, source="game.c"):
    path = shutil.copytree(CONSUMERS / name, world.path / name)
    shutil.copy(CONSUMERS / "game.c", path / source)
    return path


def cmake(path, *options, env=None):
    log = run("cmake", "-GNinja", "-S", path, "-B", path / "build", *options, env=env)
    assert not UNWANTED.search(log + run("ninja", "-C", path / "build"))
    return path / "build"


def test_the_installed_tarball_runs_the_main_job(world, install):
    programs = install.prefix / "bin"
    game = world.game(programs / "engine-stub", "--paused")

    def msgcon(*arguments):
        return run(programs / "msgcon", *arguments, env=world.env)

    assert msgcon("exec", "--timeout", 60, "spawn crate; flood 2; quit") == "23\n"
    assert game.wait() == 0
    assert re.findall(r"line \d", msgcon("dump", "-l", "info")) == ["line 1", "line 2"]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_pkg_config_shared(world, install, compiler):
    game = compile_with_pkg_config(world, install, CONSUMERS / "game.c", compiler=compiler)
    assert "msg" in libraries_of(game) and not {"uv", "cjson"} & libraries_of(game)
    check_game(world, install, game)


def test_pkg_config_static(world, install):
    game = compile_with_pkg_config(world, install, CONSUMERS / "game.c", static=True)
    assert "msg" not in libraries_of(game)
    check_game(world, install, game)


@pytest.mark.parametrize(
    "compiler, options, static",
    [
        *((compiler, "-O2", False) for compiler in COMPILERS),
        ("gcc", "-O3 -flto -masm=intel", True),
        ("clang", "-O3 -masm=intel -fno-pie -no-pie", False),
        ("gcc", "-Os", False),
    ],
)
def test_an_optimised_call_survives_fibers_and_a_crash(world, install, compiler, options, static):
    options = (*options.split(), "-Wconversion", "-Wshadow", "-Wundef")
    game = compile_with_pkg_config(
        world, install, CONSUMERS / "optimised.c", compiler=compiler, static=static, options=options
    )
    assert ("rdtsc" in run("objdump", "-d", game)) == ("-Os" not in options)
    env = {**world.env, "LD_LIBRARY_PATH": str(install.libraries)}
    assert subprocess.run(game, env=env).returncode < 0
    records = parse_records(run(install.prefix / "bin" / "msgcon", "dump", "--raw", env=world.env))
    turns = [(record.thread, record.body) for record in records if record.channel == "fiber"]
    assert turns == [(("first", "second")[turn // 2], f"turn {turn}") for turn in range(4)]
    sixteen = " 1 2 3 4 5 6 7 8 9 10 11 12 13 14 -15"
    assert [record.body for record in records if record.channel == "count"] == [
        body
        for n in (1, 11)
        for body in ("none", f"{n} 0.5 {2**63}", f"{n + 1} 2.5", f"{n + 2}{sixteen}")
    ]
    assert records[-1].body == "dividing by 0"


def test_a_handler_may_log_its_last_words_at_any_instruction_of_a_call(world, install):
    game = compile_with_pkg_config(world, install, CONSUMERS / "interrupted.c", options=["-O2"])
    outcomes = set()
    for steps in range(1, 100):
        run(game, steps, env={**world.env, "LD_LIBRARY_PATH": str(install.libraries)})
        dumped = run(install.prefix / "bin" / "msgcon", "dump", "--raw", env=world.env)
        shutil.rmtree(world.runtime)
        outcomes.add(tuple(line.split("\t")[-1] for line in dumped.splitlines() if "\t" in line))
    assert outcomes == {("1 1 1", "signal 5"), ("1 1 1", "2 2 2", "signal 5")}


def test_a_game_under_thread_sanitizer_hears_of_no_false_race(world, install):
    options = ("-O2", "-fsanitize=thread")
    game = compile_with_pkg_config(world, install, CONSUMERS / "handover.c", options=options)
    assert play(world, install, game)[0] == "20000\n"


def test_only_lmsg_symbols_are_exported(install):
    shared = symbols(install.libraries / "libmsg.so", "--dynamic", "--defined-only")
    static = symbols(install.libraries / "libmsg.a", "--extern-only", "--defined-only")
    headers = "".join(path.read_text() for path in (install.prefix / "include").iterdir())
    functions = set(re.findall(r"^LMSG_API [^(]*?(lmsg_\w+)\(", headers, re.M))
    assert shared == functions | {"lmsg_now_", "lmsg_thread_pen_"}
    assert {name for name in static if not name.startswith("lmsg_")} == set()
    assert libraries_of(install.libraries / "libmsg.so") <= {"uv", "cjson", "m", "c"}


def meson_subproject(world, repository, bare, *options):
    path = project(world, "meson-subproject")
    wrap = path / "subprojects" / "msgcon.wrap"
    wrap.write_text(wrap.read_text().replace("REPOSITORY", repository.as_uri()))
    log = run("meson", "setup", "--buildtype=plain", *options, path / "build", path, env=bare)
    assert not UNWANTED.search(log + run("ninja", "-C", path / "build"))
    return path / "build"


def test_meson_subproject(world, install, repository, bare):
    check_game(world, install, meson_subproject(world, repository, bare) / "game")


def test_meson_offline(world, install, repository):
    nothing = {"PKG_CONFIG_LIBDIR": str(world.path), "PKG_CONFIG_PATH": ""}
    options = ("-Dmsgcon:offline=true", "-Ddefault_library=static", "-Dmsgcon:strict=true")
    build = meson_subproject(world, repository, nothing, *options)
    check_offline_game(world, build / "game")
    (offline,) = build.rglob("libmsg.a")
    exported = symbols(install.libraries / "libmsg.so", "--dynamic", "--defined-only")
    assert exported <= symbols(offline, "--defined-only")
    assert "lmsg_thread_start" not in symbols(offline, "-u")


def test_cmake_find_package(world, install):
    build = cmake(project(world, "cmake-package"), f"-DCMAKE_PREFIX_PATH={install.prefix}")
    assert "msg" in libraries_of(build / "game") - libraries_of(build / "game-static")
    check_game(world, install, build / "game")
    check_game(world, install, build / "game-static")


def test_cmake_fetch_content(world, install, repository, bare):
    path = project(world, "cmake-fetch", "game.cpp")
    build = cmake(path, f"-DREPOSITORY={repository.as_uri()}", env=bare)
    check_game(world, install, build / "game")


def test_cmake_add_subdirectory_offline(world, repository):
    path = project(world, "cmake-subdirectory")
    (path / "msgcon").symlink_to(repository)
    check_offline_game(world, cmake(path) / "game")


def test_allocator_hooks(world, install):
    game = compile_with_pkg_config(world, install, CONSUMERS / "allocator.c")
    output, records = play(world, install, game)
    taken, freed, mistakes = map(int, output.split())
    assert taken >= freed > 0 and mistakes == 0
    assert (2, "memory", "through the game's allocator") in records


def test_only_the_allocator_calls_malloc(install):
    listing = run("nm", "-A", "-u", install.libraries / "libmsg.a")
    heap = "malloc|calloc|realloc|aligned_alloc|posix_memalign|strn?dup|v?asprintf|getline"
    assert set(re.findall(rf":([^:]+): +U (?:{heap})$", listing, re.M)) == {"base_allocate.c.o"}


@pytest.mark.parametrize(
    "source, package, compiler, audio",
    [
        ("sdl2/sdl2_log.c", "sdl2", "gcc", "sdl.audio"),
        ("spdlog/spdlog_log.cpp", "spdlog", "g++", "audio"),
    ],
)
def test_an_existing_log_is_routed_in(world, install, source, package, compiler, audio):
    source = SOURCE / "examples" / source
    game = compile_with_pkg_config(world, install, source, package, compiler=compiler)
    _, records = play(world, install, game)
    assert (2, "game", "loaded 3 levels") in records
    assert (3, audio, "no output device") in records
