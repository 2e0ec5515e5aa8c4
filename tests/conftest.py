"""Fixtures for every test that starts real processes."""
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent / "support"))
pytest.register_assert_rewrite("harness", "recorders")

from harness import WINE, World  # noqa: E402
from wine import WineWorld  # noqa: E402


@pytest.fixture
def world():
    with WineWorld() if WINE else World() as created:
        yield created
