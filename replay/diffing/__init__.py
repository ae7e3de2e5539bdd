"""Comparing two runs: align their frames, find where they part, and report it."""
