"""A family as plain data, which a replay stores and a page interprets. See docs/format.md."""
