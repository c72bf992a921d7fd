"""Learning flat records from plain text, where the words in a line say what markup says in a page."""
