"""Advice beside a real game: the tracker and its words."""
