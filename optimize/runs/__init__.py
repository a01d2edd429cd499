"""A run on disk: its store, typed records and tables."""
