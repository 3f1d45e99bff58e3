"""Keeps track of what the players have seen, and of what has to be hidden from them again."""
