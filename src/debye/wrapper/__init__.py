"""Patterns, extraction and the wrapper file."""
