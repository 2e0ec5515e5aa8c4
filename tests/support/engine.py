"""Drives engine-stub from a test."""
import re

from harness import SOURCE

SCRIPTS = SOURCE / "examples" / "scripts"


class Game:
    """engine-stub, paused, with a client that keeps its records."""

    def __init__(self, world, *options, seed=7, program="engine-stub"):
        self.process = world.game(program, "--paused", "--seed", seed, *options)
        self.client = world.connect(self.process)
        self.client.call("subscribe", level=1)
        self("echo")

    def __call__(self, line):
        reply = self.client.call("exec", line=line)
        assert "result" in reply, reply
        return reply["result"]["output"].rstrip("\n")

    def refusal(self, line):
        return self.client.call("exec", line=line)["error"]["message"]

    def field(self, entity, component, name):
        found = re.search(rf"^  {component}\b.* {name}=(\S+)", self(f"inspect {entity}"), re.M)
        return float(found[1])

    def seen(self, type, text=""):
        """The records of a type, up to now, that hold the text."""
        now = self.client.call("exec", line="echo")["result"]["seq"]
        while not self.client.records or self.client.records[-1].seq < now:
            self("echo")
        return [r for r in self.client.records if r.type == type and text in r.body]

    def offers(self, line):
        result = self.client.call("complete", line=line)["result"]
        return {candidate["text"] for candidate in result["candidates"]}
