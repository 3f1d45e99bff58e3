"""The campaign's clock, and the things that run out as time passes."""
