#!/usr/bin/env python3
"""A whole client for a game's Unix socket: runs a command, then prints its records and output.

    client.py /dev/shm/lmsg-1000/engine-stub.4121.sock spawn crate
"""
import json
import socket
import sys
from typing import Any, NamedTuple


class Record(NamedTuple):
    time: str
    seq: str
    frame: str
    thread: str
    level: str
    channel: str
    type: str
    source: str
    body: str


class Game:
    def __init__(self, path: str) -> None:
        self.connection = socket.socket(socket.AF_UNIX)
        self.connection.connect(path)
        self.stream = self.connection.makefile(encoding="utf-8", newline="\n")
        self.records: list[Record] = []
        self.seen = 0  # the last seq that a record or a gap has accounted for
        self.last_id = 0

    def read(self) -> dict[str, Any] | None:
        """Reads a line, and returns it if it is a reply."""
        line = self.stream.readline()
        if not line.endswith("\n"):
            sys.exit("the game went away")
        if line[0].isdigit():
            self.records.append(Record(*line[:-1].split("\t")))
            self.seen = int(self.records[-1].seq)
            return None
        message: dict[str, Any] = json.loads(line)
        if message.get("method") == "output":
            print(message["params"]["text"], end="", flush=True)
        elif message.get("method") == "gap":
            print(f"{message['params']['count']} records are missing", file=sys.stderr)
            self.seen = message["params"]["to"]
        return None if "method" in message else message

    def call(self, method: str, **params: object) -> dict[str, Any]:
        self.last_id += 1
        request = {"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}
        self.connection.sendall(json.dumps(request).encode() + b"\n")
        while (reply := self.read()) is None:
            pass
        if "error" in reply:
            sys.exit(reply["error"]["message"])
        result: dict[str, Any] = reply["result"]
        return result


def main(path: str, argv: list[str]) -> None:
    game = Game(path)
    game.call("subscribe", **{"from": game.call("hello")["next_seq"]})
    result = game.call("exec", argv=argv)
    while game.seen < result["end_seq"]:
        game.read()
    for record in game.records:
        if result["seq"] <= int(record.seq) <= result["end_seq"]:
            print(f"[{record.channel}] {record.type} {record.body}")
    print(result["output"], end="")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit("usage: client.py SOCKET COMMAND [ARGUMENT...]")
    main(sys.argv[1], sys.argv[2:])
