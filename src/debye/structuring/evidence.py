"""The evidence that only loose values have, with its weights. They are set by hand, in the unit of the learner's."""

from functools import cache

from debye.learning.ranking.evidence import GENERAL, PLACING, Scale, shipped_weights

_PLACING = {
    "loose: distance from the value before": -0.1,
    "loose: distance from another column": -0.5,
    "loose: nearer than the column's other values": 0.17,
    "loose: a new order of two columns": -0.4,
    "loose: a new joint of two columns": -0.2,
    "loose: a later copy": -0.2,
    "loose: of the column's kin": 1.0,
    "loose: on another column's spot": -3.0,
    "loose: on a spot that its column has already": -4.0,
    "loose: once on a page": 2.5,
    "loose: spots that suit it as well (log)": -0.5,
}
_RANKS = {
    "rank: values are left out": -0.75,
    "rank: further given values that have it": 1.0,
    # People pick the first item of a list.
    "rank: further given values that are first": 0.5,
    "rank: runs of another length": -3.0,
    "rank: its values look more like the given": 4.0,
}
_READINGS = {
    "examples: values that were not given": -1.5,
    "examples: from all the values": -0.5,
    "examples: given values left out": -1.0,
    "examples: empty cells": -2.0,
    "examples: columns that two records of a table do not share": -1.0,
    "examples: paired otherwise among all values": -1.6,
    "examples: paired past another value of the column": -1.5,
    "examples: a cell that spans rows is one row's": -1.5,
    "examples: an outer value is of one inner record among all values": -1.0,
    "examples: more guesses for the same records": -0.7,
    "examples: with less in them": -0.3,
    "wrapper: given values not extracted": -10.0,
    "wrapper: found values not extracted": -4.0,
    "wrapper: carries an outer value into records": -1.0,
    "wrapper: misses an example": -2.0,
    "wrapper: singles out a record": -4.0,
    "wrapper: confidence in the records (log)": 0.5,
    "wrapper: confidence in the columns (log)": 0.5,
}


@cache
def placing_scale() -> Scale:
    """The learner's own weights for placing, and those that tie loose values together."""
    return Scale({**shipped_weights().table, **{name: {PLACING: own} for name, own in _PLACING.items()}}, (PLACING,))


@cache
def rank_scale() -> Scale:
    """Above zero, a column is taken to be one rank of what its rule finds."""
    return Scale({name: {GENERAL: weight} for name, weight in _RANKS.items()}, (GENERAL,))


@cache
def reading_scale() -> Scale:
    """No evidence speaks for a reading, so its examples alone bound its score."""
    return Scale({name: {GENERAL: weight} for name, weight in _READINGS.items()}, (GENERAL,))
