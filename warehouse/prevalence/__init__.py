"""How common each signal is. Start at `rates.py`, which tallies the `measures` over a `population`."""
