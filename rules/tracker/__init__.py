"""Fights that are played in turns by initiative. Every game that has a `Tracker` shares this code.

`state` holds what is stored of a fight, `order` says who is in it, and `flow` moves it from turn to turn.
"""
