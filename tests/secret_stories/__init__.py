"""Stories that differ only in a secret, by subject. `tests.swapping` says what a story is, and plays it."""
