"""The text of log calls made through the real macros."""
import subprocess

import pytest

from harness import parse_records


def check_cases(world, game, *arguments, **env):
    log = world.path / "cases.log"
    result = world.run(game, *arguments, env={"LMSG_FILE": str(log), **env})
    assert result.returncode == 0, result.stderr
    records = parse_records(log.read_text(encoding="utf-8"))
    bodies = [record.body for record in records if record.channel == "case"]
    assert len(bodies) == 114
    assert bodies == result.stdout.splitlines()


@pytest.mark.parametrize("game", ["printf_cases", "printf_cases_cpp"])
def test_a_call_logs_what_printf_prints(world, game):
    check_cases(world, game)


# Pashto's decimal point takes two bytes.
@pytest.mark.parametrize("locale", ["de_DE", "ps_AF"])
def test_the_games_locale_changes_nothing(world, locale):
    name = f"{locale}.UTF-8"
    subprocess.run(["localedef", "-i", locale, "-f", "UTF-8", world.path / name], check=True)
    check_cases(world, "printf_cases", "localised", LOCPATH=str(world.path), LC_ALL=name)
