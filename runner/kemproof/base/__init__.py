"""Errors, files, TOML, JSON and text. It needs the standard library only."""
