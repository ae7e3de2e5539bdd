"""The life of one run: open, record, step, recover, summarize and explain."""
