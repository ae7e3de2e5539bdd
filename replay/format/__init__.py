"""The HDF5 replay format: its schema, reading, writing and integrity. It simulates nothing."""
