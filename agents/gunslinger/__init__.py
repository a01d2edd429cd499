"""Gunslinger policies."""
