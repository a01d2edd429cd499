"""Buckshot Roulette for two to four seats, without a dealer."""
