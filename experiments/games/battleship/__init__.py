"""Battleship, bound to its agents."""
