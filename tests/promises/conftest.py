import shutil
from pathlib import Path

import pytest

collect_ignore = ["0.1.0", "64c1298"]


@pytest.fixture
def release():
    return "0.1.0"


@pytest.fixture
def released(release, tmp_path, monkeypatch):
    """Works in a copy of the release's files, which name each other by relative paths."""
    folder = shutil.copytree(Path(__file__).with_name(release), tmp_path / "released")
    monkeypatch.chdir(folder)
    return folder
