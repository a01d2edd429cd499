"""Halite III bots, the pieces they share, and the official protocol."""
