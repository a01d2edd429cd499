"""Halite III bound to its agents."""
