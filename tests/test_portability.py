import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_pattern_repeats_a_group_possessively():
    """Python before 3.11.5, such as Debian 12's, matches those wrongly. An atomic group says the same."""
    sources = [file for marker in ROOT.glob("*/__init__.py") for file in marker.parent.rglob("*.py")]
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    assert sources
    assert [file.name for file in sources if possessive.search(file.read_text(encoding="utf-8"))] == []
