"""Charts of a run and of a survey, drawn with matplotlib."""
