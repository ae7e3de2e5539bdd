"""Separates a board into still lifes, oscillators and ships under its own rule."""

from .counting import REMAINDERS, Census, ObjectCount, census, ships_in_cycle

__all__ = ["REMAINDERS", "Census", "ObjectCount", "census", "ships_in_cycle"]
