"""From a name or a TOML file, plus options, to a world to run."""
