"""Fitting the detectors of text to a user's own material.

`run.py` is `calibrate`: false alarms on a corpus that predates chatbots, and thresholds and phrase weights from them.
`lexicon_listing.py` is `lexicon`, and `word_training.py` is `train-words`.
"""
