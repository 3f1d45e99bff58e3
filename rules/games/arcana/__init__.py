"""Arcana is a game of 64 cards. Characters hold secret hands, and play from them in contests."""
