"""The results of `make bench`: their format, and their plots."""
