"""Whether a sentence needs a source, and whether the sources that it has are enough. Start at `assess.py`."""

VERSION = 1
