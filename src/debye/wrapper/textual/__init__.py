"""Running, checking and storing the wrappers of the published methods. Only they import it."""
