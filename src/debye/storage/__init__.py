"""Nested records in a SQL database: its tables, writing to them, and its runs."""
