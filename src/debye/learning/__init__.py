"""Learning a wrapper from examples."""
