"""This app keeps the characters that belong to a person and to no campaign.

A vault is stored as a campaign of one game, with its owner as the only player and no GM. So its sheets, commands,
undo, imports and exports are those of any campaign, and nobody can be invited to it.

To *bring* a character is to copy it from a vault into a campaign. To *keep* one is to copy it back.
"""
