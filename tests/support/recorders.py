"""Reads recorders through msgcon, and checks what is recovered from games/torrent_posix.c."""
import json
import struct

from harness import parse_records

LAST_BYTES = 7 * 2**20  # the history's 8 MiB, less what it gives up to make room for a large line


def dump(world, *arguments):
    """The wire's lines for what a recorder holds."""
    result = world.msgcon("dump", "--raw", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def bodies(world, channel, *arguments):
    records = parse_records(dump(world, *arguments))
    return [record.body for record in records if record.channel == channel]


def state_of(world, process):
    rows = [line.split() for line in world.msgcon("list").stdout.splitlines()]
    row = next(row for row in rows if str(process.pid) in row)
    return next(word for word in row if word in ("running", "stopped", "exited", "crashed"))


class Torrent:
    def __init__(self, world, threads, large_every=0, lines=None, end="exit", **options):
        self.world = world
        self.threads = threads
        self.counts = world.path / f"counts-{len(world.processes)}"
        self.counts.write_bytes(bytes(8 * threads))
        self.arguments = ["torrent_posix", self.counts, threads, large_every]
        self.arguments += [lines, end] if lines is not None else []
        self.options = options

    def start(self):
        self.process = self.world.game(*self.arguments, **self.options)
        return self

    def run(self):
        """Runs it to its end."""
        self.process = self.world.start(*self.arguments, **self.options)
        self.process.wait(60)
        self.process.recorder = self.world.runtime / f"torrent.{self.process.pid}.rec"
        return self

    def returned(self):
        """For each thread, how many of its log calls have returned."""
        return struct.unpack_from(f"{self.threads}Q", self.counts.read_bytes())

    def dump(self):
        return dump(self.world, "-g", self.process.pid)


def check_recovered(raw, at_least, at_most):
    """Checks that each thread's lines are whole, in order and there once, and that they reach a
    number between `at_least` and `at_most`. Returns whether some had aged out."""
    last = {f"t{index}": 0 for index in range(len(at_least))}
    unseen = set()  # threads with no line since the gap
    next_seq, aged_out, skipped = 1, 0, 0
    for line in raw.split("\n")[:-1]:
        if line[0] == "{":
            gap = json.loads(line)
            if gap["method"] == "gap":
                assert not aged_out and gap["params"]["from"] == next_seq
                aged_out = gap["params"]["count"]
                next_seq += aged_out
                unseen = set(last)
            continue
        _, seq, _, thread, _, channel, _, _, body = line.split("\t")
        assert int(seq) == next_seq
        next_seq += 1
        if channel == "torrent":
            number, length, fill = body.split(" ")
            number = int(number)
            assert fill == chr(97 + number % 26) * int(length), f"record {seq} is torn"
            if thread in unseen:
                assert number > last[thread]
                skipped += number - last[thread] - 1
                unseen.remove(thread)
            else:
                assert number == last[thread] + 1, f"record {seq} is out of order"
            last[thread] = number
        else:
            assert channel == "torrent.end", line

    # A thread whose last lines aged out is accounted for by the size of the gap.
    bounds = dict(zip(last, zip(at_least, at_most)))
    for thread in last.keys() - unseen:
        assert bounds[thread][0] <= last[thread] <= bounds[thread][1], thread
    hidden = aged_out - skipped + sum(last[thread] for thread in unseen)
    assert sum(bounds[t][0] for t in unseen) <= hidden <= sum(bounds[t][1] for t in unseen)
    return aged_out > 0
