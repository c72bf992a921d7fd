"""Checking the chosen wrapper against what was said, and saying what is unsure."""
