"""The party's stash, and the goods that move between it and the sheets."""
