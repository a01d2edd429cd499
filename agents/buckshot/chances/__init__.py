"""The player that maximises its chance of winning a stage against the dealer."""
