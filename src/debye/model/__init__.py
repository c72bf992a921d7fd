"""Records, schemes and errors: what every other package talks about."""
