"""Adds up the cases of every cmocka and pytest run in meson's log, which counts only files."""
import json
import re
import sys

PATTERNS = {
    "passed": r"^\[  PASSED  \] (\d+) test|(\d+) passed\b.* in \d",
    "failed": r"^\[  FAILED  \] (?:\w+: )?(\d+) test|(\d+) (?:failed|errors?)\b.* in \d",
    "skipped": r"^\[  SKIPPED \] (?:\w+: )?(\d+) test|(\d+) skipped\b.* in \d",
}

totals = dict.fromkeys(PATTERNS, 0)
with open(sys.argv[1]) as log:
    for run in map(json.loads, log):
        output = run.get("stdout", "") + run.get("stderr", "")
        counts = {
            kind: sum(int(a or b) for a, b in re.findall(pattern, output, re.MULTILINE))
            for kind, pattern in PATTERNS.items()
        }
        if run["result"] != "OK":
            counts["failed"] = max(counts["failed"], 1)
        for kind, count in counts.items():
            totals[kind] += count
print(", ".join(f"{count} {kind}" for kind, count in totals.items()))
