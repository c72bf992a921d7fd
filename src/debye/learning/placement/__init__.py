"""Where the examples are on the pages."""
