"""Finding, reading and parsing pages."""
