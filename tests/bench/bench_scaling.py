"""Time at ten times the usual size: of a game's whole run, and of reading its recorder."""
import resource
import subprocess

from measure import BUILD, MSGCON, Figures, Table, median_figures, scratch

# The test programs that are run, with {} for the size, and their usual sizes.
JOBS: dict[str, tuple[str, int]] = {
    "lines": ("torrent_posix counts 2 0 {} kill", 200_000),
    "bytes of a message": ("limits_posix message {}", 100_000),
    "channels": ("limits_posix sites {}", 10_000),
    "live threads": ("limits_posix threads {}", 100),
    "short-lived threads": ("host_posix short_lived_threads {}", 1_000),
}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_and_dump(job: str, size: int) -> Figures:
    name, *arguments = job.format(size).split()
    game = [str(BUILD / "tests" / "support" / name), *arguments]
    commands = {"run": game, "dump": [MSGCON, "dump"]}
    taken: Figures = {}
    with scratch() as place:
        for step, command in commands.items():
            before = processor_seconds()
            done = subprocess.run(command, env=place.env, cwd=place.path, capture_output=True)
            if done.returncode > 0:
                raise SystemExit(done.stderr.decode())
            taken[step] = (processor_seconds() - before) * 1000
    return taken


def compare(table: Table, what: str, job: str, size: int) -> None:
    times = median_figures(
        {"usual": lambda: run_and_dump(job, size), "large": lambda: run_and_dump(job, 10 * size)}
    )
    for step, large in times["large"].items():
        title = f"{step}, {10 * size:,} {what}"
        table.versus(title, large, "a tenth:", times["usual"][step], "ms", at_most=12)


def main() -> None:
    table = Table("Processor time at ten times the size")
    for what, (job, size) in JOBS.items():
        compare(table, what, job, size)


if __name__ == "__main__":
    main()
