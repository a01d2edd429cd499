"""Offline pages that play a recorded game back. A game brings its data and a script to draw it."""
