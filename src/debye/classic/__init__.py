"""The published learners: the text patterns of DEByE, and the six wrapper classes of WIEN."""
