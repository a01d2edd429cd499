"""Buckshot Roulette in a browser: the advisor, a game to play, and the playback of one."""
