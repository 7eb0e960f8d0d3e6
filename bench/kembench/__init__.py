"""`make bench`: runs the measurements, and holds them to the targets."""
