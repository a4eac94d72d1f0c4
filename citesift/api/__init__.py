"""The functions that `citesift` exports. Each imports what it needs when called, so that `--help` stays quick."""
