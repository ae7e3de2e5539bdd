"""Puts cases to another implementation of a family, and shrinks what it gets wrong."""
