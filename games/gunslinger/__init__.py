"""Gunslinger: rules, match loop and recorded games."""
