"""Files that earlier releases wrote must open in every later one. Never make a fixture again: when
a format gets a new version, add files of that version beside these.

All are from one run on x86-64, which logged each kind of site and argument twice and was killed
before the second round was formatted. The log file therefore has only the first round."""
import lzma

import pytest
from harness import SOURCE, parse_records
from recorders import dump

FIXTURES = SOURCE / "tests" / "fixtures"
RECORDS = parse_records((FIXTURES / "version-1.expected").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "name, count",
    [
        ("version-1.log", len(RECORDS) // 2),
        ("version-1-crashed.rec.xz", len(RECORDS)),
        ("version-1-trimmed.rec.xz", len(RECORDS)),
    ],
)
def test_a_file_of_version_1_opens(world, name, count):
    stored = (FIXTURES / name).read_bytes()
    (world.path / "file").write_bytes(lzma.decompress(stored) if name.endswith(".xz") else stored)
    assert parse_records(dump(world, "--file", "file")) == RECORDS[:count]
