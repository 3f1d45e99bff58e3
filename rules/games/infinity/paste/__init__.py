"""Entries and stat blocks as players paste them. Patterns are in Simplified, and meet a folded copy of each line."""
