"""Halite III: the rules, the official maps, the match loop and replay files."""
