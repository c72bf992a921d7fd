"""The studio: a local web app in which examples are pointed at."""
