"""Removing a document from all that a warehouse holds: find it, write down a plan, and carry that out."""
