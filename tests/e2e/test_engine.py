"""engine-stub's simulation, commands and options."""
import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress

import pytest
from engine import SCRIPTS, Game
from harness import PATIENCE, SOURCE, parse_records, wait_for

PLAYER = 1
MANUAL = (SOURCE / "docs" / "engine-stub.md").read_text()


@pytest.fixture
def game(world):
    return Game(world)


def script(world, name, game):
    done = world.msgcon("script", "--timeout", 60, "-g", game.pid, SCRIPTS / name)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_lethal_damage_destroys_a_crate(world, game):
    assert script(world, "crate.msg", game.process) == "23\n"
    assert "no entity 23" in game.refusal("inspect 23")


def test_a_replay_reaches_the_same_world(world):
    log = world.path / "run.log"
    played = world.game("engine-stub", "--paused", "--seed", 7, env={"LMSG_FILE": str(log)})
    script(world, "play.msg", played)
    state = script(world, "state.msg", played)
    world.msgcon("exec", "-g", played.pid, "quit")
    assert played.wait() == 0

    replayed, untouched = Game(world), Game(world)
    done = world.msgcon("replay", "-g", replayed.process.pid, "--file", log)
    assert done.returncode == 0, done.stderr
    replayed("step 600")
    assert script(world, "state.msg", replayed.process) == state
    untouched("step 600")
    assert script(world, "state.msg", untouched.process) != state


def test_a_seed_repeats_exactly_however_the_run_is_paced(world):
    def story(name, seed, *options, drive=None):
        log = world.path / name
        options = ("--seed", seed, "--frames", 1200, *options)
        process = world.start("engine-stub", *options, env={"LMSG_FILE": str(log)})
        if drive:
            assert world.msgcon("exec", "--wait", "-g", process.pid, drive).returncode == 0
        assert process.wait() == 0
        records = parse_records(log.read_text())
        told = ("ai", "combat", "physics", "scene")
        return [(r.frame, r.type, r.body) for r in records if r.channel.split(".")[0] in told]

    fast = story("fast", 7, "--fast")
    assert {"Collision", "Damage", "EntitySpawned", "EntityDestroyed"} < {row[1] for row in fast}
    assert story("stepped", 7, "--paused", drive="step 1; step 99; step 1100") == fast
    assert story("other", 8, "--fast") != fast


def test_a_crate_falls_as_gravity_says_and_lands(game):
    crate = game("spawn crate 9 12")
    game("set physics.gravity -10; step 60")
    assert game.field(crate, "body", "vy") == pytest.approx(-10, abs=0.01)
    assert game.field(crate, "position", "y") == pytest.approx(7, abs=0.1)
    game("step 120")
    assert game.field(crate, "position", "y") == pytest.approx(1)
    assert len(game.seen("Collision", f"body={crate} ")) == 1
    assert game.seen("Damage", f"target={crate} ")[0].body.endswith('cause="long fall"')


def test_movers_add_up_and_walls_stop_them(game):
    game("send KeyPressed right; step 1")
    assert game.field(PLAYER, "body", "vx") == 5
    game("send KeyPressed space; send KeyPressed up; step 1")
    assert game.field(PLAYER, "body", "vx") == 17
    assert game.field(PLAYER, "body", "vy") > 8
    game("send KeyPressed left; step 300")
    assert game.field(PLAYER, "position", "x") == pytest.approx(1)


def test_a_body_that_leaves_the_world_is_destroyed_with_a_warning(game):
    crate = game("spawn crate 55 1")
    game("step 120")
    assert game.seen("Log", f"crate {crate} left the world")[0].level == 3
    assert game.seen("EntityDestroyed", f"id={crate}")


def test_disabled_ai_leaves_the_world_still(game):
    game("step 200; set ai.enabled false; step 200")
    still = game("entities")
    assert game("step 200; entities") == still
    assert game("set ai.enabled true; step 200; entities") != still


def test_a_stale_id_does_not_reach_the_next_entity_in_its_slot(game):
    old = game("spawn crate")
    new = game(f"destroy {old}; spawn walker")
    assert int(new) == int(old) + 100000
    assert f"no entity {old}" in game.refusal(f"destroy {old}")
    assert game(f"inspect {new}").startswith("walker")


def test_components_are_added_set_and_removed(game):
    turrets = [game("spawn crate") for _ in range(3)]
    for number, entity in enumerate(turrets):
        game(f"component.add {entity} turret; component.set {entity} turret range {number}")
    game(f"component.remove {turrets[0]} turret")
    assert "turret" not in game(f"inspect {turrets[0]}")
    assert [game.field(entity, "turret", "range") for entity in turrets[1:]] == [1, 2]


def test_the_game_runs_on_whichever_component_is_missing(game):
    names = {name for name in game.offers("component.add 1 ") if "=" not in name}
    assert len(names) == 12
    for missing in names:
        entity = game("spawn walker 22 2")
        for name in names:
            game.client.request("exec", line=f"component.add {entity} {name}")
        for _ in names:
            game.client.reply()
        game(f"component.remove {entity} {missing}")
    game("send KeyPressed up; send KeyPressed space; send KeyPressed left; step 300; look")
    assert len(game("entities").splitlines()) == int(game("get scene.entities"))


def test_mistakes_change_nothing(world, game):
    before = game("entities; inspect 1; vars")
    script(world, "mistakes.msg", game.process)
    for line, cause in {
        "destroy 0": "no entity 0",
        "destroy 100001": "no entity 100001",
        "destroy -1": "id",
        "inspect one": "id",
        "spawn crate nan 1": "nan",
        "spawn crate 1 inf": "inf",
        "component.add 1 walk": "already has",
        "component.remove 1 turret": "has no turret",
        "component.set 1 walk speed nan": "nan",
        "component.set 1 player x 1": "has no field",
        "send KeyPressed escape": "key",
        "send Damage 1 nan": "amount",
        "step -1": "frames",
        "hang -1": "seconds",
        "set time.scale 0": "time.scale",
        "set player.name " + "x" * 256: "player.name",
    }.items():
        assert cause in game.refusal(line), line
    game("send Damage 999 5")
    assert game.seen("Log", "Damage is ignored: no entity 999")
    assert game("entities; inspect 1; vars") == before


def test_prefabs_ids_components_and_fields_complete(game):
    assert game.offers("spawn wal") == {"wall", "walker"}
    assert game.offers("inspect 2") == {"2", "20", "21", "22"}
    assert game.offers("component.remove 1 b") == {"body", "box", "brain"}
    assert game.offers("component.set 1 walk ") >= {"speed", "direction"}


def test_look_draws_the_world(game):
    rows = game("look").split("\n")
    assert len(rows) == 16
    assert rows[-2].startswith("=  #  @")
    assert rows[-1] == "=" * 54 + "   " + "=" * 7


def test_step_replies_when_done_and_pause_cuts_it_short(world, game):
    assert game.client.call("exec", line="step 30")["result"]["frame"] == 30
    other = world.connect(game.process)
    other.request("exec", line="step 4000000000")
    wait_for(lambda: game.client.call("exec", line="echo")["result"]["frame"] > 30)
    assert "under way" in game.refusal("step")
    game("pause")
    assert "cut short" in other.reply()["error"]["message"]


def test_a_long_hang_is_not_caught_up(game):
    game("resume; hang 0.3; wait 2")
    assert game.seen("Log", "too far to catch up")


def test_the_stream_has_plots_input_and_a_second_thread(world):
    process = world.game()
    for wanted in ("thread:audio", "type:MouseMoved level<1", "name=frame.ms", "name=entities"):
        wait_for(lambda: world.msgcon("dump", "-g", process.pid, wanted).stdout, wanted)
    process.terminate()
    assert process.wait() == 0


def test_crash_is_a_segmentation_fault(game):
    game.client.request("exec", line="crash")
    assert game.process.wait() == -signal.SIGSEGV


@pytest.mark.parametrize("options", ["--frames x", "--frames -1", "--seed", "--bogus", "stray"])
def test_bad_options_show_the_usage(world, options):
    done = world.run("engine-stub", *options.split())
    assert done.returncode == 2
    assert options.split()[0] in done.stderr.split("\n")[0] and "usage:" in done.stderr


def test_it_is_a_working_demo_without_lua(world):
    game = Game(world, program="../../engine-stub/engine-stub-without-lua")
    game("spawn crate; step 1200")
    assert game.seen("Damage", "turret") and game.seen("EntityDestroyed")
    assert "without Lua" in game.refusal("lua 1")


def test_the_manual_quotes_the_scripts_as_they_are():
    for path in SCRIPTS.glob("*.msg"):
        assert path.read_text().split("\n", 1)[1] in MANUAL, path.name


def test_the_manuals_replay_runs_as_printed(world):
    (example,) = re.findall(r"```sh\n(LMSG_FILE.*?)```", MANUAL, re.S)
    folder = shutil.copytree(SCRIPTS, world.path / "scripts")
    command = ["sh", "-ec", example + "wait"]
    shell = subprocess.Popen(command, cwd=folder, env=world.env, start_new_session=True)
    try:
        assert shell.wait(PATIENCE) == 0
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)
    assert "player 1" in (folder / "first.txt").read_text()
