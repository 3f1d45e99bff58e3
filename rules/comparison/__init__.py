"""A comparison shows a GM how a game's archetypes differ, under the saved rules and under changed ones.

`trial` holds the two sets of rules, `charts` has the exact figures, and `duels` has the simulated ones.
"""
