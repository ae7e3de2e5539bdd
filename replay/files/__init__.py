"""Dealing with the operating system: safe output, input files, signals and threads."""
