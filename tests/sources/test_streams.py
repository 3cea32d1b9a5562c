import io
import random
import re

from induction.sources import streams
from induction.sources.streams import Rewindable, matches, read_at


def test_a_rewindable_reads_like_a_file_within_what_it_keeps(monkeypatch):
    monkeypatch.setattr(streams, "REWIND_BYTES", 50)
    rng = random.Random(5)
    data = rng.randbytes(20_000)
    source = io.BytesIO(data)
    stream = Rewindable(lambda _: source.read(rng.randrange(1, 40)))
    furthest = 0
    while furthest < len(data) + 200:
        position, size = max(furthest + rng.randrange(-50, 100), 0), rng.randrange(80)
        assert read_at(stream, position, size) == data[position : position + size]
        furthest = max(furthest, position)
    assert stream.seek(0) > len(data) - 300


def test_matches_are_found_once_wherever_the_pieces_are_cut(monkeypatch):
    monkeypatch.setattr(streams, "_SCAN_BYTES", 7)
    rng, pattern = random.Random(6), re.compile(b"abc")
    for _ in range(100):
        data, start, end = bytes(rng.choices(b"abc", k=300)), rng.randrange(100), rng.randrange(400)
        expected = [match.start() for match in pattern.finditer(data, start) if match.start() < end]
        assert list(matches(io.BytesIO(data), pattern, start, end)) == expected
