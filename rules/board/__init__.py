"""The board is an optional battle map for an encounter. All of it is our own house rule.

The geometry knows nothing of characters. Read it in this order: `cells`, `segments`, `paths`, `shadows`, `walls`.
`state` holds what is stored, and `board_state` works out from it what the party sees and knows.
The other modules hold the commands, and the rules for moving and aiming that the games share.
"""
