"""Runs libFuzzer targets one after another: run.py BUILD [SECONDS] [TARGET...]

What a run learns stays in BUILD/corpus for the next, and an input that fails goes to
BUILD/findings. MSGCON_FUZZ_SEED makes a run repeatable: it then starts from the seeds alone."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
DEFAULT_SECONDS = 600


def fuzz(build: Path, target: str, seconds: int, corpus: Path, seed: str) -> bool:
    """Prints one line of figures, or libFuzzer's report, and says whether the run was clean."""
    findings = build / "findings"
    for folder in (corpus, findings):
        folder.mkdir(parents=True, exist_ok=True)
    command = [
        str(build / "tests" / "fuzz" / f"fuzz_{target}"),
        f"-max_total_time={seconds}",
        f"-seed={seed}",
        f"-artifact_prefix={findings}/{target}-",
        "-max_len=4096",
        "-timeout=120",
        "-verbosity=0",
        "-print_final_stats=1",
        str(corpus),
        str(HERE / "seeds" / target),
    ]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    executed = re.search(r"number_of_executed_units: (\d+)", run.stderr)
    if run.returncode != 0 or not executed:
        print(f"{run.stderr[-8000:]}\n{target}: failed", flush=True)
        return False
    print(f"{target}: clean, {executed[1]} inputs in {seconds} s", flush=True)
    return True


def main(build: Path, arguments: list[str]) -> int:
    seconds = int(arguments.pop(0)) if arguments and arguments[0].isdigit() else DEFAULT_SECONDS
    known = sorted(path.stem.removeprefix("fuzz_") for path in HERE.glob("fuzz_*.c"))
    if seconds == 0 or not set(arguments) <= set(known):
        print(f"usage: ./dev fuzz [SECONDS] [{'|'.join(known)}]...", file=sys.stderr)
        return 2
    seed = os.environ.get("MSGCON_FUZZ_SEED")
    with tempfile.TemporaryDirectory() as scratch:
        corpora = Path(scratch) if seed else build / "corpus"
        clean = [
            fuzz(build, target, seconds, corpora / target, seed or "0")
            for target in arguments or known
        ]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
