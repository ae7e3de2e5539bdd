"""What a run does over time: its counts, its cycle and its regime."""
