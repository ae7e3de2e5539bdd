"""Turns a family's rule into a circuit, compiles it and steps boards with it."""
