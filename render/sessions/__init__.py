"""What the viewer and a page share: the front end, and the state behind it that actions change."""
