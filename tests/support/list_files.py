"""Prints the files below a folder that match any of the patterns: meson has no glob of its own."""
import sys
from pathlib import Path

root = Path(sys.argv[1])
for pattern in sys.argv[2:]:
    for path in sorted(root.glob(pattern)):
        print(path.relative_to(root).as_posix())
