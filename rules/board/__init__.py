"""A map is for exploring and for fighting on, and its board is the grid. All of it is our own house rule.

The geometry knows nothing of characters. Read it in this order: `cells`, `segments`, `paths`, `shadows`, `walls`.
`state` and `placement` hold what is stored, `maps` finds it in a play, and `standing` says who is there.
From those, `real_board` works out what is where, and `board_state` what the party sees and knows.
The other modules hold the commands, and the rules for moving and aiming that the games share.
"""
