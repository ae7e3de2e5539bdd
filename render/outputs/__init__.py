"""The file formats that pictures are written in."""
