"""Arcana: 64 cards, secret hands, and contests in which values remove one another."""
