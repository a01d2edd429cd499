"""Battleship policies."""
