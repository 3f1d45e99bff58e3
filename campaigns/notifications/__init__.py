"""Tells people who are away that the table is waiting for them, by Web Push or by a mention on Discord."""
