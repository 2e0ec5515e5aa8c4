"""Runs compilers and build systems, and looks into what they make."""
import os
import re
import subprocess

from harness import SOURCE

CONSUMERS = SOURCE / "tests" / "consumers"
WARNINGS = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
COMPILERS = {
    "gcc": ("gcc", "-std=c23"),
    "clang": ("clang-22", "-std=c23"),
    "g++": ("g++", "-std=c++23", "-xc++"),
    "clang++": ("clang++-22", "-std=c++23", "-xc++"),
    # The oldest that a game may be written in.
    "gcc-c11": ("gcc", "-std=c11"),
    "clang-c11": ("clang-22", "-std=c11"),
    "g++-c++17": ("g++", "-std=c++17", "-xc++"),
    "clang++-c++17": ("clang++-22", "-std=c++17", "-xc++"),
}


def run(*command, env=None, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(
        list(map(str, command)),
        env={**os.environ, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def libraries_of(path):
    """The shared libraries that a file needs, as "msg" or "uv"."""
    return set(re.findall(r"NEEDED +lib([^.]+)", run("objdump", "-p", path)))


def symbols(path, *options):
    lines = run("nm", "--format=just-symbols", *options, path).split()
    return {line.split("@")[0] for line in lines if not line.endswith(":")}
