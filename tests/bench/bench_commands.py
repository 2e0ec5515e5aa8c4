"""Commands: the round trip beside a bare socket's, pipelining, a whole msgcon, and completion."""
import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from measure import MSGCON, Place, Table, figures, medians, program, running, scratch, seconds

CLIENT: str = program("commands_client_posix")


@contextmanager
def game(place: Place, names: int) -> Iterator[str]:
    """Runs a game that pumps freely, and gives its socket."""
    command = [program("commands_game"), str(names)]
    with running(command, place.env, stdout=subprocess.PIPE) as process:
        assert process.stdout and process.stdout.readline()
        yield str(place.runtime / f"commands.{process.pid}.sock")


def request(method: str, line: str) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": {"line": line}})


def trip_us(count: int, line: str, *socket: str) -> float:
    return figures([CLIENT, "trip", str(count), line, *socket])["us"]


def round_trips(table: Table, place: Place) -> None:
    """The game runs only during its own trials, so that the bare socket has the machine alone."""

    def ours(line: str) -> float:
        with game(place, 0) as socket:
            return trip_us(5000, line, socket)

    for what, line in (("a word", "echo hi"), ("1 KB", "echo " + "x" * 1000)):
        sent = request("exec", line)
        times = medians({"ours": partial(ours, sent), "bare": partial(trip_us, 5000, sent)})
        title = f"round trip, echo of {what}"
        table.versus(title, times["ours"], "ping-pong", times["bare"], "us", at_most=3)


def throughput(table: Table, place: Place) -> None:
    with game(place, 0) as socket:
        pipeline = [CLIENT, "pipeline", "200000", request("exec", "echo hi"), socket]
        rate = medians({"rate": lambda: figures(pipeline)["rate"]})["rate"]
        table.row("pipelined commands", rate, "/s", at_least=200_000)
        ours = partial(seconds, [MSGCON, "exec", "echo", "hi"], place.env)
        times = medians({"ours": ours, "empty": partial(seconds, ["/bin/true"], place.env)}, 101)
        table.row("a whole `msgcon exec echo hi`", times["ours"] * 1000, "ms", at_most=3)
        table.row("a process that does nothing", times["empty"] * 1000, "ms")


def completion(table: Table, place: Place) -> None:
    with game(place, 20_000) as socket:
        for line in ("", "system42.", "set ", "set system42.setting1", "help "):
            time = trip_us(51, request("complete", line), socket) / 1000
            table.row(f'completing "{line}" among 20,000 names', time, "ms", at_most=5)


def main() -> None:
    table = Table("Commands")
    for part in (round_trips, throughput, completion):
        with scratch() as place:
            part(table, place)


if __name__ == "__main__":
    main()
