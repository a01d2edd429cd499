"""Rules, match loops and readers of recorded games. They know no strategy. Private."""
