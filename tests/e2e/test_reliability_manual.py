"""docs/reliability.md names only tests and fuzz targets that exist."""
import re

from harness import SOURCE

PAGE = (SOURCE / "docs" / "reliability.md").read_text()


def test_each_promise_names_tests_that_exist():
    promises = re.findall(r"^### \d\. .*?(?=^##)", PAGE, re.M | re.S)
    assert len(promises) == 6
    for promise in promises:
        rows = re.findall(r"^\| (?:`(\w+)` )?\| `(\w+)` \|$", promise, re.M)
        assert rows
        for file, test in rows:
            if file:
                source = (SOURCE / "tests" / "e2e" / f"{file}.py").read_text()
            assert f"def test_{test}(" in source


def test_the_fuzz_targets_are_all_listed():
    listed = re.findall(r"^\| `(\w+)` \|", PAGE.split("## Fuzzing")[1], re.M)
    targets = (SOURCE / "tests" / "fuzz").glob("fuzz_*.c")
    assert sorted(listed) == sorted(path.stem.removeprefix("fuzz_") for path in targets)
