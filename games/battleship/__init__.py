"""Battleship: rules, match loop and recorded games."""
