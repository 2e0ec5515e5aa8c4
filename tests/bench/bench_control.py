"""The bus beside a log call, and the frame budget under a million commands."""
import json
import subprocess

from measure import Figures, Place, Table
from measure import figures, median_figures, parse_figures, program, running, scratch

GAME: str = program("control_posix")
COMMANDS: int = 1_000_000
FLOOD_ROUNDS: int = 3


def bus(table: Table, place: Place) -> None:
    times = median_figures({"bus": lambda: figures([GAME], place.env)})["bus"]
    calls = {
        "unheard": "publish, no listener",
        "scattered": "publish, from 50 lines of source",
        "heard": "publish, heard",
        "plot": "plot",
    }
    for key, what in calls.items():
        table.versus(what, times[key], "a log call", times["log"], "ns", at_most=2)
    table.row("delivery to one listener", times["delivery"], "ns")
    table.row("lmsg_frame with a listener and nothing to do", times["idle"], "ns", at_most=30)


def flooded_frames(place: Place) -> Figures:
    request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "exec", "params": {"line": "count"}})
    with running([GAME, str(COMMANDS)], place.env, stdout=subprocess.PIPE) as game:
        assert game.stdout and game.stdout.readline()
        socket = str(place.runtime / f"control.{game.pid}.sock")
        figures([program("commands_client_posix"), "pipeline", str(COMMANDS), request, socket])
        return parse_figures(game.stdout.read().decode())


def budget(table: Table, place: Place) -> None:
    times = median_figures({"frames": lambda: flooded_frames(place)}, FLOOD_ROUNDS)["frames"]
    for key in ("p50", "p99"):
        table.row(f"a 2 ms budget under a million commands, {key}", times[key], "ms", at_most=2.5)


def main() -> None:
    table = Table("The bus and the frame budget")
    for part in (bus, budget):
        with scratch() as place:
            part(table, place)


if __name__ == "__main__":
    main()
