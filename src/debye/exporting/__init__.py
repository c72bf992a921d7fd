"""A wrapper as code that runs without debye: a parsel module, a Scrapy spider, or XPath."""
