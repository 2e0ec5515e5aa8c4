"""Fixtures for every test that starts real processes."""
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent / "support"))
pytest.register_assert_rewrite("harness", "recorders")

from harness import WINE, World  # noqa: E402
from wine import WineWorld  # noqa: E402


def pytest_collection_modifyitems(items):
    selection = (Path(__file__).parent / "windows/selection.txt").read_text().splitlines()
    for item in items:
        if WINE and f"- {item.originalname}" in selection:
            item.add_marker(pytest.mark.skip("POSIX only"))


@pytest.fixture
def world():
    with WineWorld() if WINE else World() as created:
        yield created
