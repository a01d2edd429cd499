"""Buckshot Roulette, Double or Nothing. The rules are in docs/games/buckshot.md."""
