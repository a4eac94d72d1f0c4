"""The demo's files, and the made-up back issues that are written beside them."""
