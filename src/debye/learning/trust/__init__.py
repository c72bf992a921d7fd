"""How sure the learner is of the chosen wrapper, and what it should ask."""
