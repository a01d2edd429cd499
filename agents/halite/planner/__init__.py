"""`planner`: distinct targets by halite per turn, judged collisions and planned dropoffs."""
