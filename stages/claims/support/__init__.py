"""Whether a source supports the sentence that cites it. Start at `judge.py`."""

VERSION = 1
