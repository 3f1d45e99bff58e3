"""Characters that belong to a person and to no table.

A vault is a campaign of one game, with its owner as the only player and no GM. So the sheet, its commands, undo,
imports and exports are those of any campaign, and nobody can be invited to it.
"""
