import pytest

from induction.sources import parts


@pytest.fixture
def small_parts(monkeypatch):
    """Cuts as many parts from kilobytes as a real run does from gigabytes."""
    monkeypatch.setattr(parts, "PART_BYTES", 1000)
    monkeypatch.setattr(parts, "PART_PAGES", 4)
    monkeypatch.setattr(parts, "_SMALL_FILE_BYTES", 200)
