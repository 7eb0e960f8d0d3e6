"""What is claimed, how a claims file is read, and the lemmas that follow from it."""
