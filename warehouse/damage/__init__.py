"""Finding damaged files, and mending what can be mended."""
