"""Dice: where the faces come from, the notations people write, and exact odds."""
