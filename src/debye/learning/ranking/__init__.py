"""The evidence for and against a candidate, and the weights that add it up."""
