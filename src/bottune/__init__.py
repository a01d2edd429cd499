"""Tune the numbers inside game bots. The public API is `bottune.optimize` and `bottune.games`."""

__version__ = "0.1.0"
