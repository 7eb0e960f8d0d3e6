"""The commands. They hand the provers and the progress display to the engine."""
