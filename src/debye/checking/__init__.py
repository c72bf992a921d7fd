"""Noticing that a site has changed, and that single values do not fit."""
