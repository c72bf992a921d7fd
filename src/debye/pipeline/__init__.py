"""Running a wrapper over many pages."""
