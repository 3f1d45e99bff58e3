"""The rules of the games, as pure logic. They use no Django, no clock, and no randomness but the dice passed in.

Start at `rules.engine`, which applies a command to a `rules.world.World`. `rules.registry` lists the games.
"""
