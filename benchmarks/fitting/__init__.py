"""Fitting the learner's weights on labelled sources. The command is ../fit.py."""
