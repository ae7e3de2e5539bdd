"""Moving runs between replays and other programs' formats."""
