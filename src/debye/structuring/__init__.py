"""Finding how loose example values nest."""
