"""engine-stub's content in Lua: loading, reloading and the `lua` command."""
import re
import shutil
import subprocess

import pytest
from engine import SCRIPTS, Game
from harness import SOURCE


@pytest.fixture
def game(world):
    return Game(world)


@pytest.fixture
def content(world):
    return shutil.copytree(SOURCE / "engine-stub" / "content", world.path / "content")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_saved_prefab_is_reloaded_and_a_broken_one_is_reported(world, content):
    game = Game(world, "--content", content)
    path = SCRIPTS / "edit-prefab.msg"
    running = world.start("msgcon", "script", "--timeout", 60, path, stdout=subprocess.PIPE)
    assert "75 health points" in running.stdout.readline()
    edit(content / "prefabs.lua", "points = 30", "points = 75")
    assert running.stdout.readline() == "true\n"
    assert "Misspell" in running.stdout.readline()
    edit(content / "prefabs.lua", "health = { points = 75", "helth = { points = 75")
    assert running.wait() == 0
    assert game.seen("Log", 'prefabs.lua:7: no component "helth"')


def test_a_reload_passes_on_only_what_was_edited(world, content):
    game = Game(world, "--content", content)
    walker = game("spawn walker 9 1")
    game(f"send Damage {walker} 10")
    edit(content / "prefabs.lua", "walk = { speed = 3 },\n  jump = {}", "walk = { speed = 4 }")
    game("reload")
    assert game.field(walker, "walk", "speed") == 4
    assert game.field(walker, "health", "points") == 40
    assert "jump" not in game(f"inspect {walker}")

    (content / "level.lua").write_text('place("crate", 2, 3)')
    assert re.fullmatch(r"\d+ +crate +at 2, 3", game("reload; entities"))


@pytest.mark.parametrize(
    "text, cause",
    [
        (b'place("crate", 1, 1)\nplace(', "level.lua:2: unexpected symbol"),
        (b'\nplace("dragon", 1, 1)', 'level.lua:2: no prefab "dragon"'),
        (b'place("wall", 1, 1, 5)', "level.lua:1: box.height must be"),
        (b'prefab("x", {walk = {speed = "3"}})', "level.lua:1: walk.speed must be a number"),
        (b'prefab("crate", {})', 'level.lua:1: prefab "crate" is defined twice'),
        (b'include "absent.lua"', "level.lua:1: absent.lua: no such file"),
        (b'include "level.lua"', "stack overflow"),
        ('place("crate", 1, 1)'.encode("utf-16"), "level.lua: is UTF-16"),
    ],
)
def test_a_broken_level_leaves_the_old_one(world, content, text, cause):
    game = Game(world, "--content", content)
    before = game("entities")
    (content / "level.lua").write_bytes(text)
    assert cause in game.refusal("reload")
    assert game("entities") == before
    fresh = world.run("engine-stub", "--content", content)
    assert fresh.returncode == 1 and cause in fresh.stderr


def test_scripts_read_as_windows_editors_save_them(world, content, game):
    for path in content.iterdir():
        path.write_text(path.read_text().rstrip(), encoding="utf-8-sig", newline="\r\n")
    assert Game(world, "--content", content)("entities") == game("entities")


def test_a_shared_resource_loads_once(game):
    assert re.search(r"^rules.lua +\d+ +1 +4 +built in$", game("reload; resources"), re.M)
    assert len(game.seen("ResourceLoaded", "rules.lua")) == 1


def test_lua_reaches_the_running_game(game):
    assert game("lua 6 * 7") == "42"
    assert game('lua print("a b",#entities("crate"))') == "a b 2"
    game("""lua "c = spawn('crate', 2, 3); set(c, 'health', 'points', 9)" """)
    assert game('lua get(c, "health", "points")') == "9.0"
    assert game("lua n=2; lua n==2") == "true"
    assert "no entity 999" in game.refusal("lua destroy(999)")


@pytest.mark.parametrize(
    "code, cause",
    [
        ("while true do pcall(function() while true do end end) end", "endless loop"),
        ("s = 'x' while true do s = s .. s end", "not enough memory"),
        ("io.open('x')", "nil value"),
    ],
)
def test_runaway_lua_is_stopped(game, code, cause):
    assert cause in game.refusal(f"lua {code}")
    assert game("step; lua 1 + 1") == "2"
