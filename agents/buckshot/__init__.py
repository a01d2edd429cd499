"""The Buckshot Roulette search, and the players and dealers built on it."""
