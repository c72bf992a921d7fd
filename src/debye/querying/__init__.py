"""Queries on stores, files and views, and the changes between runs."""
