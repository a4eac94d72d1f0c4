"""The claims stage. Start at `rounds.py`: it gathers the texts of cited works, and has workers do the `judging`."""
