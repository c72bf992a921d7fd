"""Collecting pages by example, on Scrapy, and extracting them as they come."""
