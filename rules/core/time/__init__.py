"""The clock, and the things that run out as it moves."""
