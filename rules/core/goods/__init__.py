"""The party's stash, and the goods that move in and out of it."""
