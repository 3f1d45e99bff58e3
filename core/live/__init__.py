"""Live updates: pages made of regions, a hub that streams them, and the hand-off between the two."""
