"""Learning with no example table: from loose values, or from the pages alone."""
