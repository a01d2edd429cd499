"""Gunslinger, bound to its agents."""
