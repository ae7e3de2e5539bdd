"""Proving runs right: by re-simulation, and against golden files."""
