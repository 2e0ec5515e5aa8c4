"""The transcripts of docs/protocol.md, and the example client."""
import re
import subprocess
import sys

import pytest
from harness import PATIENCE, SOURCE

EXAMPLE = SOURCE / "examples" / "client.py"
MANUAL = (SOURCE / "docs" / "protocol.md").read_text()
TRANSCRIPTS = re.findall(r"```transcript\n(.*?)```", MANUAL, re.DOTALL)

# What differs from run to run.
VARYING = [
    (r'"(pid|clock|frame|seq|end_seq|next_seq)":\d+', r'"\1":N'),
    (r'"run":"[0-9a-f]+"', "RUN"),
    (r'/[^"]*/engine-stub\.\d+\.', "STEM."),
    (r"(?m)^[-\dT:.]{26}Z\t\d+\t\d+\t", "TIME SEQ FRAME "),
    (r"\t\w+\.c:\d+\t", "\tSOURCE\t"),
]


def steady(text):
    for pattern, replacement in VARYING:
        text = re.sub(pattern, replacement, text)
    return text


def test_the_manual_has_transcripts():
    assert len(TRANSCRIPTS) >= 6


@pytest.mark.parametrize("transcript", TRANSCRIPTS, ids=range(len(TRANSCRIPTS)))
def test_a_transcript_is_what_the_game_says(world, transcript):
    client = world.connect(world.game("engine-stub", "--paused"))
    skipping = False
    for line in transcript.splitlines():
        arrow, text = line.split(" ", 1)
        if arrow == "-->":
            client.send(text)
        elif text == "...":
            skipping = True
        else:
            pattern = ".*".join(map(re.escape, steady(text).split("..."))) + "\n"
            while not re.fullmatch(pattern, steady(got := client.line())):
                assert skipping and got, f"expected {text}\ngot {got}"
            skipping = False


def test_the_example_client_prints_records_and_output(world):
    game = world.game("engine-stub", "--paused")

    def client(*argv):
        command = [sys.executable, "-I", "-S", EXAMPLE, game.socket, *argv]
        return subprocess.run(command, text=True, capture_output=True, timeout=PATIENCE)

    done = client("spawn", "crate")
    *records, entity = done.stdout.splitlines()
    assert done.returncode == 0 and records[0].startswith('[command] Command line="spawn crate"')
    assert any(record.endswith(f"EntitySpawned id={entity}") for record in records)
    failed = client("spwan")
    assert failed.returncode == 1 and "did you mean" in failed.stderr
