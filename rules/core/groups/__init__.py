"""Splits the party into groups, each of which has its own talk, rolls and stage."""
