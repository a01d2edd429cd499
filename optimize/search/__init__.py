"""From an optimizer's points to matches: the box, seeds, seats and rivals."""
