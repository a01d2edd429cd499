"""Buckshot Roulette as a task, a solver, an advisor and a game to play."""
